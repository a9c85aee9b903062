import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Command } from 'commander'
import { HostError } from '../../shared/protocol/messages'
import { joinWords } from '../agents/words'
import { pollUntil } from '../base/async'
import { hasDisplay } from '../platform/display'
import { requireFolder } from '../platform/folders'
import { prepareSandbox } from '../platform/linux/sandbox'
import { folderOn } from './launch-options'
import { connectFor, remoteOf } from './remote-link'
import { type CommonOptions, connectIfRunning, print, verb } from './support'
import { hasWindow, windowCommand } from './window-command'

const OPEN_LIMIT_MS = 30_000

async function openWindow(
  folder: string | undefined,
  options: CommonOptions,
  command: Command,
): Promise<void> {
  if (
    folder !== undefined &&
    !remoteOf(options) &&
    /^[a-z-]+$/.test(folder) &&
    !existsSync(folder)
  ) {
    command.parent?.error(`error: "${folder}" is neither a command nor a folder`)
  }
  const host = remoteOf(options)
  if (host) {
    const client = await connectFor(options)
    await client.call('workspace.open', { host, cwd: folderOn(host, folder ?? '~') })
  }
  const cwd = folder === undefined || host ? null : await requireFolder(resolve(folder))
  const headless = 'Use "reprise host start" to run without one.'
  if (!hasWindow()) throw new HostError('failed', `This copy of Reprise has no window. ${headless}`)
  if (!hasDisplay())
    throw new HostError('failed', `There is no display to open a window on. ${headless}`)

  const { program, args, env: added } = windowCommand()
  const { ELECTRON_RUN_AS_NODE: _asNode, ...env } = process.env
  if (cwd) args.push(`--open=${cwd}`)
  const app = spawn(program, args, { env: { ...env, ...added }, detached: true, stdio: 'ignore' })
  await once(app, 'spawn')
  // A second start hands over to the first window, and ends with status 0.
  const failure = (): string | number | null => app.signalCode ?? (app.exitCode || null)
  await pollUntil(
    async () => failure() !== null || (await connectIfRunning()) !== null,
    OPEN_LIMIT_MS,
  )
  if (failure() !== null) {
    throw new HostError(
      'failed',
      `The window ended as it started (${failure()}). To see why, run: ${joinWords([program, ...args])}`,
    )
  }
  print(options, { opened: true, cwd }, '')
}

export function addOpenVerb(program: Command): void {
  const description = 'open the window, with a folder as a workspace; "open" may be left out'
  verb(program, 'open [dir]', description, { isDefault: true }).action(openWindow)
  // For the scripts that start Electron themselves, such as that of `npm start`.
  program
    .command('prepare-sandbox <electron> [args...]', { hidden: true })
    .action((electron: string, args: string[]) =>
      print({ json: true }, prepareSandbox(electron, args), ''),
    )
}
