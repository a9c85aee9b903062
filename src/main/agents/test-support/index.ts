import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import type { AgentId } from '../../../shared/protocol/agents'
import type { ProcessInfo } from '../../platform/processes'
import type { Environment, Invocation, ResumeRequest } from '../descriptor'

export function words(line: string): string[] {
  return line.split(' ').filter(Boolean)
}

export function invocation(line: string, env: Environment = {}): Invocation {
  const cwd = '/home/user/project'
  return { program: ['agent'], args: words(line), cwd, env: { HOME: '/home/user', ...env } }
}

export function resumeRequest(
  line: string,
  session: ResumeRequest['session'],
  changes: Partial<ResumeRequest> = {},
): ResumeRequest {
  return { ...invocation(line), session, keepBypass: true, ...changes }
}

/** Removed when the test ends. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'reprise-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

export function put(file: string, content: string | Buffer, mode?: number): string {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, content, { mode })
  return file
}

/** Fixtures are recordings of the real agents. */
export function fixture(agent: AgentId, name: string): string {
  return readFileSync(new URL(`../${agent}/fixtures/${name}`, import.meta.url), 'utf8')
}

export function processInfo(
  pid: number,
  line: string,
  more: Partial<ProcessInfo> = {},
): ProcessInfo {
  const usual = {
    parent: 1,
    startOrder: 100,
    session: null,
    group: pid,
    foregroundGroup: pid,
    stopped: false,
    ignoresHangup: false,
  }
  return { pid, started: '100', argv: words(line), ...usual, ...more }
}

/** Ways in which a sound transcript gets damaged without losing its conversation. */
export const DAMAGE: Record<string, (text: string) => string> = {
  'a byte order mark': (text) => `\uFEFF${text}`,
  'CRLF line ends': (text) => text.replaceAll('\n', '\r\n'),
  'a cut last line': (text) => `${text}{"type":"user","mess`,
  'bad lines': (text) => `not json\n\nnull\n${text}[1]\n`,
  'NULs from a power cut': (text) => `\0\0\0${text}\0\0`,
}
