// Chromium's sandbox on Linux. It needs user namespaces, which Ubuntu 24.04 restricts, or else a
// helper that is setuid root. Electron aborts when it has neither, and when it is run as root.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Environment } from '../contract/programs'
import { quoteForSh } from '../posix/quote'

const NO_SANDBOX = '--no-sandbox'
const OPT_OUT = 'REPRISE_NO_SANDBOX'
/** For an Electron whose own helper cannot serve where it is. */
const SHARED_HELPER = '/usr/local/lib/reprise/chrome-sandbox'
const SETUID = 0o4000
const PROBE_LIMIT_MS = 20_000
/** Chromium names its source file in a fatal message. */
const SANDBOX_ABORT = /FATAL:\S*(setuid_sandbox_host|zygote_host_impl_linux|credentials)\.cc.*/

/** What to add to Electron's arguments and variables. */
export interface SandboxLaunch {
  args: string[]
  env: Environment
}

function isSetuidRoot(file: string): boolean {
  const stat = statSync(file, { throwIfNoEntry: false })
  return stat?.uid === 0 && (stat.mode & SETUID) !== 0
}

/** @param mounts the text of /proc/self/mounts */
export function ignoresSetuid(path: string, mounts: string): boolean {
  const holders = mounts
    .split('\n')
    .map((line) => line.split(' '))
    .map(([, point = '', , options = '']) => ({
      point: point.replace(/\\([0-7]{3})/g, (_, code) =>
        String.fromCharCode(Number.parseInt(code, 8)),
      ),
      options: options.split(','),
    }))
    .filter(({ point }) => point && path.startsWith(join(point, '/')))
  // Of two mounts on one folder, the later one is in use.
  const mount = holders.toSorted((a, b) => a.point.length - b.point.length).at(-1)
  return mount?.options.includes('nosuid') ?? false
}

/** The command that gives this Electron a working helper, or null if none would. */
function mendingLine(electron: string, helper: string): string | null {
  if (/^NoNewPrivs:\s*1/m.test(readFileSync('/proc/self/status', 'utf8'))) return null
  if (!existsSync(helper)) return null
  const file = quoteForSh(helper)
  // Chromium cuts the helper's path at a space.
  const servesInPlace =
    !/\s/.test(helper) && !ignoresSetuid(helper, readFileSync('/proc/self/mounts', 'utf8'))
  if (servesInPlace)
    return isSetuidRoot(helper) ? null : `sudo chown root:root ${file} && sudo chmod 4755 ${file}`
  // Chromium takes another helper only when there is none beside it, and only for its own owner.
  if (statSync(electron).uid !== process.getuid?.()) return null
  return `sudo install -D -m 4755 ${file} ${SHARED_HELPER} && rm -f ${file}`
}

function refusal(electron: string, helper: string, said: string): Error {
  const line = mendingLine(electron, helper)
  const cause =
    "The window cannot open: this system does not let Chromium's sandbox use user namespaces"
  return new Error(
    line
      ? `${cause}. Set up the sandbox's helper with this line, and try again:\n\n  ${line}\n`
      : `${cause}, and its helper cannot work from here. Install the .deb, or to go without the sandbox, set ${OPT_OUT}=1. Chromium said: ${said}`,
  )
}

/**
 * Asks Electron itself, since an AppArmor profile may allow it what other programs may not do.
 * Throws with the way out, and never turns the sandbox off unless the user has asked for that.
 */
export function prepareSandbox(program: string, args: string[]): SandboxLaunch {
  const plain: SandboxLaunch = { args: [], env: {} }
  // A missing program is reported by whoever starts it.
  if (process.platform !== 'linux' || args.includes(NO_SANDBOX) || !existsSync(program))
    return plain
  if (process.env[OPT_OUT] === '1') return { args: [NO_SANDBOX], env: {} }
  if (process.getuid?.() === 0) {
    throw new Error(
      'The window cannot open: Chromium has no sandbox for root. Start Reprise as a plain user, or to go ' +
        `without the sandbox, run this line and try again:\n\n  export ${OPT_OUT}=1\n`,
    )
  }

  const electron = realpathSync(program)
  const helper = join(dirname(electron), 'chrome-sandbox')
  const usesShared = !existsSync(helper) && isSetuidRoot(SHARED_HELPER)
  const env: Environment = usesShared ? { CHROME_DEVEL_SANDBOX: SHARED_HELPER } : {}
  const { ELECTRON_RUN_AS_NODE: _asNode, ...own } = process.env
  const { stderr } = spawnSync(electron, ['--version'], {
    env: { ...own, ...env },
    encoding: 'utf8',
    timeout: PROBE_LIMIT_MS,
  })
  const [said] = SANDBOX_ABORT.exec(stderr ?? '') ?? []
  if (said) throw refusal(electron, helper, said)
  return { args: [], env }
}
