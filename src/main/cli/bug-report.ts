// `doctor --bundle`. Fields are chosen one by one, so that a new one stays out until it is thought about.
import { writeFileSync } from 'node:fs'
import { arch, homedir, release } from 'node:os'
import { resolve } from 'node:path'
import type { Pane } from '../../shared/protocol/pane'
import type { RemoteInfo } from '../../shared/protocol/remote'
import { readIfPresent } from '../base/files'
import { maskSecretsIn } from '../base/secrets'
import { VERSION } from '../machine/host/version'
import { readSettings } from '../server/settings/read-settings'
import type { Finding } from './findings'
import { connectIfRunning, paths } from './support'

const LOG_LINES = 1000

function describePane({ id, host, agent, status, offline, restore, ...pane }: Pane): object {
  return {
    ...{ id, host, agent, status, offline },
    hasSession: pane.sessionId !== null,
    isUnprotected: pane.unprotected !== null,
    restore: { state: restore.state, reason: restore.reason, cutOff: restore.cutOff },
    readiness: { ready: pane.readiness.ready, reason: pane.readiness.reason },
  }
}

function describeRemote({ name, state, info, missingCapabilities }: RemoteInfo): object {
  return { name, state, version: info?.version, platform: info?.platform, missingCapabilities }
}

/** Switches and numbers. Commands and names may hold anything, so they are only counted. */
function describeSettings(): object {
  const entries = Object.entries(readSettings(paths.settingsFile).settings).map(([name, value]) => {
    if (typeof value === 'string')
      return [name, ['restore', 'theme'].includes(name) ? value : 'set']
    return [name, value && typeof value === 'object' ? { count: Object.keys(value).length } : value]
  })
  return Object.fromEntries(entries)
}

function lastLogLines(): string[] {
  const text = [`${paths.logFile}.1`, paths.logFile].map((file) => readIfPresent(file) ?? '')
  // An error may quote its input, and that may be from a conversation.
  return text
    .join('')
    .trimEnd()
    .split('\n')
    .slice(-LOG_LINES)
    .map((line) => line.replace(/".*"/, '"…"'))
}

/** @returns the file's path */
export async function writeBugReport(findings: Finding[], chosen?: string): Promise<string> {
  const state = await (await connectIfRunning())?.call('state.get', {})
  const { node, electron } = process.versions
  const report = {
    version: 1,
    reprise: VERSION,
    system: { platform: process.platform, release: release(), arch: arch(), node, electron },
    host: state && { version: state.info.version, mode: state.info.mode },
    lastRestore: state?.report?.cause,
    // A fix may quote a command, a title or the settings.
    findings: findings.map(({ level, subject, detail }) => ({ level, subject, detail })),
    panes: Object.values(state?.panes ?? {}).map(describePane),
    remotes: state?.remotes.map(describeRemote),
    settings: describeSettings(),
    log: lastLogLines(),
  }
  const cleaned = (_name: string, value: unknown): unknown =>
    typeof value === 'string' ? maskSecretsIn(value).replaceAll(homedir(), '~') : value
  const stamp = new Date().toISOString().slice(0, 19).replace(/\D/g, '')
  const file = resolve(chosen ?? `reprise-report-${stamp}.json`)
  writeFileSync(file, `${JSON.stringify(report, cleaned, 2)}\n`, { mode: 0o600 })
  return file
}
