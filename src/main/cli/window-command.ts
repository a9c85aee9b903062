// How this copy of Reprise starts its window. A remote's copy has none.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { HostError } from '../../shared/protocol/messages'
import { prepareSandbox, type SandboxLaunch } from '../platform/linux/sandbox'
import { bundleDir } from './support'

/** A packaged app's has no path: the command is running on that very program. */
interface Runtime {
  path?: string
  args: string[]
}

const root = join(bundleDir, '..', '..')
/** In a checkout or a packaged app. */
const runtimeFile = join(root, 'out', 'runtime.json')
/** In an npm install, which fetches its runtime on first use. */
const runtimeFinder = join(root, 'scripts', 'runtime.mjs')

export function hasWindow(): boolean {
  return existsSync(runtimeFile) || existsSync(runtimeFinder)
}

function findRuntime(): Runtime {
  if (existsSync(runtimeFile)) return JSON.parse(readFileSync(runtimeFile, 'utf8'))
  try {
    const printed = execFileSync(process.execPath, [runtimeFinder], {
      stdio: ['ignore', 'pipe', 'inherit'],
    })
    return JSON.parse(printed.toString())
  } catch {
    throw new HostError('failed', 'The window cannot open without Electron.')
  }
}

/** Throws, with the way out, where Chromium's sandbox cannot start. */
export function windowCommand(): SandboxLaunch & { program: string } {
  const { path, args } = findRuntime()
  const program = path ?? process.execPath
  const sandbox = prepareSandbox(program, args)
  return { program, args: [...args, ...sandbox.args, ...(path ? [root] : [])], env: sandbox.env }
}
