import { spawn } from 'node:child_process'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Command } from 'commander'
import { HostError, messageOf } from '../../shared/protocol/messages'
import { STOP_TIMEOUT_SECONDS } from '../../shared/protocol/state'
import { pollUntil } from '../base/async'
import { createLog } from '../base/log'
import { HostLockedError } from '../machine/store/lock'
import { processTable } from '../platform/processes'
import { plainEnvironment } from '../platform/programs'
import { startThroughService } from '../platform/service/host-setup'
import { isRunByService } from '../platform/service/launch'
import { startHost } from '../server/host'
import { remoteOf } from './remote-link'
import { REMOTE_HOST_VERBS } from './remote-verbs'
import { addServiceVerbs } from './service-verbs'
import { attachStdio } from './ssh-end'
import { failWith, warn } from './stderr'
import {
  bundleDir,
  type CommonOptions,
  connect,
  connectIfRunning,
  paths,
  print,
  printStopped,
  seconds,
  verb,
} from './support'

type StopOptions = CommonOptions & { timeout: number }

/** What `host run` tells the `host start` that spawned it. */
interface StartMessage {
  error?: string
  locked?: boolean
}

const START_LIMIT_MS = 30_000

async function printStatus(options: CommonOptions): Promise<boolean> {
  const state = await (await connectIfRunning())?.call('state.get', {})
  if (!state) {
    print(options, { running: false, pid: null, version: null, capabilities: [] }, 'Not running.')
    return false
  }
  const { info, notices, panes } = state
  const where = info.mode === 'app' ? 'in the app' : 'headless'
  const text = `Running ${where}: pid ${info.pid}, version ${info.version}, ${Object.keys(panes).length} panes.`
  print(options, { running: true, ...info, runtimeDir: paths.runtime, notices }, text)
  for (const { message } of notices) warn(message)
  return true
}

async function runInForeground(): Promise<void> {
  const report = (message: StartMessage): Promise<unknown> =>
    new Promise((resolve) => process.send?.(message, resolve) ?? resolve(null))
  // A fault in one pane's handling must not take every other pane down.
  const log = createLog(paths.logFile)
  process.on('uncaughtException', (error) => log(`Uncaught: ${error.stack}`))
  const starting = startHost({ paths, bundleDir, mode: 'headless' })
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) {
    process.on(signal, () => void starting.then((host) => host.stop()))
  }
  const host = await starting.catch(async (error: unknown) => {
    await report({ error: messageOf(error), locked: error instanceof HostLockedError })
    // A service manager would answer a failure by trying again and again.
    if (!(error instanceof HostLockedError && isRunByService())) throw error
    warn(error.message)
  })
  if (!host) return
  await report({})
  await host.stopped
}

function spawnHost(): Promise<StartMessage> {
  const child = spawn(process.execPath, [join(bundleDir, 'reprise.cjs'), 'host', 'run'], {
    // It runs from the home folder, so a relative path would name another place.
    env: { ...process.env, ...(process.env.REPRISE_HOME && { REPRISE_HOME: paths.home }) },
    cwd: homedir(),
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    windowsHide: true,
  })
  return new Promise((resolve) => {
    child.on('message', resolve)
    child.on('error', (error) => resolve({ error: `The host could not start: ${error.message}` }))
    child.on('close', (status, signal) =>
      resolve({
        error: `The host ended as it started (${signal ?? status}). See ${paths.logFile}.`,
      }),
    )
  })
}

/** Waits out a host that is stopping, and one that another command is starting. */
async function start(): Promise<void> {
  const isUp = async (): Promise<boolean> => {
    const client = await connectIfRunning()
    const state = await client?.call('state.get', {}).catch(() => null)
    if (state?.stopping) await client?.closed
    if (client) return state?.stopping === null
    const loginEnv = plainEnvironment(process.env)
    if (await startThroughService({ paths, bundleDir, loginEnv })) return true
    const { error, locked } = await spawnHost()
    if (error && !locked) throw new HostError('failed', error)
    return !error
  }
  if (!(await pollUntil(isUp, START_LIMIT_MS + STOP_TIMEOUT_SECONDS * 1000))) {
    throw new HostError(
      'failed',
      `A host has locked ${paths.home} but does not answer. See ${paths.logFile}.`,
    )
  }
}

export async function connectOrStart(): ReturnType<typeof connect> {
  await start()
  return connect()
}

/** @returns what was not saved or did not end, or null if no host was running */
async function stop(timeoutSeconds: number): Promise<string[] | null> {
  const client = await connectIfRunning()
  if (!client) return null
  const { pid } = await client.call('host.info', {})
  let shown = 0
  await client.subscribe(({ stopping }) => {
    const waiting = stopping?.waitingFor.length ?? 0
    if (!stopping || waiting === shown) return
    shown = waiting
    const left = Math.max(0, Math.round((stopping.deadline - Date.now()) / 1000))
    const agents =
      waiting === 1 ? '1 agent to finish its turn' : `${waiting} agents to finish their turns`
    if (waiting > 0) warn(`Waiting up to ${left} s for ${agents}…`)
  })
  const { problems = [] } = (await client.call('host.stop', { timeoutSeconds })) ?? {}
  await pollUntil(async () => !(await processTable.get(pid)), 5000)
  return problems
}

const LOCAL_HOST_VERBS = {
  async start(options: CommonOptions): Promise<void> {
    await start()
    await printStatus(options)
  },
  async stop(options: StopOptions): Promise<void> {
    const problems = await stop(options.timeout)
    if (problems) printStopped(options, problems)
    else print(options, { running: false, stopped: false }, 'Not running.')
  },
  async restart(options: StopOptions): Promise<void> {
    failWith((await stop(options.timeout)) ?? [])
    await LOCAL_HOST_VERBS.start(options)
  },
  async status(options: CommonOptions): Promise<void> {
    if (!(await printStatus(options))) process.exitCode = 1
  },
}

export function addHostVerbs(program: Command): void {
  const host = program.command('host').description('run and stop the host without a window')
  const withTimeout = (command: Command): Command =>
    command.option(
      '--timeout <seconds>',
      'how long working agents may take',
      seconds,
      STOP_TIMEOUT_SECONDS,
    )

  const action =
    (name: keyof typeof LOCAL_HOST_VERBS) =>
    (options: StopOptions): Promise<void> => {
      const remote = remoteOf(options)
      return remote ? REMOTE_HOST_VERBS[name](remote, options) : LOCAL_HOST_VERBS[name](options)
    }

  verb(host, 'start', 'start a headless host, which restores its panes').action(action('start'))
  verb(host, 'run', 'run a headless host in the foreground').action(runInForeground)
  host.command('attach', { hidden: true }).action(() => attachStdio(start))
  withTimeout(verb(host, 'stop', 'let agents finish their turn, then stop')).action(action('stop'))
  withTimeout(verb(host, 'restart', 'stop, then start headless')).action(action('restart'))
  verb(host, 'status', 'say whether a host is running; exit 1 if not').action(action('status'))
  addServiceVerbs(host)
}
