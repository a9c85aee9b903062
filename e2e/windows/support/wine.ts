// A Windows machine under Wine: a scratch prefix, with process and mount namespaces of its own.
import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  closeSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { buildSync } from 'esbuild'
import type { CliResult, RunOptions } from '../../support/run-program'

const checkout = fileURLToPath(new URL('../../..', import.meta.url))
const installed: Record<'root' | 'prefix' | 'gaps' | 'tools', string> = JSON.parse(
  readFileSync(join(checkout, 'out/wine.json'), 'utf8'),
)

export const HOME = 'C:\\users\\user'
export const NODE = 'C:\\tools\\node\\node.exe'
export const PWSH = 'C:\\tools\\powershell\\powershell\\pwsh.exe'
export const BASH = 'C:\\tools\\msys\\Library\\usr\\bin\\bash.exe'
export const PYTHON = 'C:\\tools\\python\\python.exe'
/** A copy of `out/host`. */
export const BUNDLE = 'C:\\reprise'

const LIBRARIES = '/usr/lib/x86_64-linux-gnu/wine/x86_64-windows'
/** As a shell gives SIGKILL. */
const KILLED = 137
const LINUX_PATH = '/usr/sbin:/usr/bin:/sbin:/bin'

export class Wine {
  /** Wine hands these on to Windows programs. `WINEPATH` goes in front of their `PATH`. */
  readonly env: Record<string, string> = {
    LANG: 'C.UTF-8',
    USER: 'user',
    WINEPREFIX: '/prefix',
    WINEDEBUG: process.env.WINEDEBUG ?? '-all',
    WINEPATH: ['node', 'npm', 'python', 'powershell\\powershell']
      .map((name) => `C:\\tools\\${name}`)
      .join(';'),
    // Wine lacks the ICU library, and .NET's guard on its own code is very slow under it.
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
    DOTNET_EnableWriteXorExecute: '0',
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
  }
  readonly folder = mkdtempSync(join(tmpdir(), 'reprise-wine-'))
  private readonly prefix = join(this.folder, 'prefix')
  private namespaces: ChildProcess | null = null

  constructor() {
    const shared = join(installed.prefix, 'drive_c', 'windows')
    const filter = (path: string): boolean => path !== shared
    cpSync(installed.prefix, this.prefix, { recursive: true, verbatimSymlinks: true, filter })
    for (const name of ['windows', 'tools']) mkdirSync(this.path(`C:\\${name}`))
    cpSync(join(checkout, 'out/host'), this.path(BUNDLE), { recursive: true })
  }

  /** Where a path on drive C is for the test. Unlike Windows, this minds case. */
  path(onWindows: string): string {
    return join(this.prefix, 'drive_c', ...onWindows.split('\\').slice(1))
  }

  write(onWindows: string, text: string): string {
    mkdirSync(dirname(this.path(onWindows)), { recursive: true })
    writeFileSync(this.path(onWindows), text)
    return onWindows
  }

  /** Empty while there is no such file. */
  read(onWindows: string): string {
    return existsSync(this.path(onWindows)) ? readFileSync(this.path(onWindows), 'utf8') : ''
  }

  /**
   * Builds a TypeScript program for Windows' Node, beside the host and its native modules.
   * @param source from the checkout's top
   * @returns its path on Windows
   */
  bundle(source: string): string {
    const program = `${BUNDLE}\\test-${basename(source, '.ts')}.cjs`
    buildSync({
      entryPoints: [join(checkout, source)],
      outfile: this.path(program),
      bundle: true,
      platform: 'node',
      external: ['koffi', 'node-pty', 'better-sqlite3'],
    })
    return program
  }

  async powerOn(): Promise<void> {
    const mounts = [
      [join(installed.prefix, 'drive_c', 'windows'), '/prefix/drive_c/windows'],
      [installed.tools, '/prefix/drive_c/tools'],
      [join(installed.gaps, 'kernel32.dll'), `${LIBRARIES}/kernel32.dll`],
      [join(installed.gaps, 'conhost.exe'), `${LIBRARIES}/conhost.exe`],
      // Set-up leaves an empty file here to mount on.
      [join(installed.gaps, 'wine-gaps0.dll'), '/prefix/drive_c/windows/system32/wine-gaps0.dll'],
    ]
    const boot = ['sh', join(checkout, 'scripts/setup/wine/boot.sh'), installed.root, this.prefix]
    const namespaces = spawn(
      'unshare',
      ['--mount', '--pid', '--fork', '--kill-child', ...boot, ...mounts.flat()],
      {
        env: { ...this.env, PATH: LINUX_PATH },
        stdio: ['pipe', 'pipe', 'inherit'],
      },
    )
    this.namespaces = namespaces
    const [said] = await Promise.race([once(namespaces.stdout, 'data'), once(namespaces, 'exit')])
    if (String(said) !== 'ready\n') throw new Error(`Wine did not boot: ${said}`)
  }

  /** When a pid namespace's first process ends, Linux kills all the others, with no warning. */
  async powerOff(): Promise<void> {
    const { namespaces } = this
    this.namespaces = null
    if (namespaces?.exitCode !== null) return
    namespaces.stdin?.end()
    await once(namespaces, 'exit')
  }

  /** Runs a Windows program to its end, with no console. `cwd` is a Windows path. */
  async run(
    argv: string[],
    { cwd = HOME, env = {}, input = '' }: RunOptions = {},
  ): Promise<CliResult> {
    if (!this.namespaces) throw new Error('The Wine machine is off.')
    // Under Wine, Node cannot use a Linux pipe as a standard stream.
    const streams = mkdtempSync(join(this.folder, 'streams-'))
    writeFileSync(join(streams, 'in'), input)
    const stdio = ['in', 'out', 'err'].map((name) =>
      openSync(join(streams, name), name === 'in' ? 'r' : 'a'),
    )
    const of = `/proc/${this.namespaces.pid}/ns`
    const enter = [`--mount=${of}/mnt`, `--pid=${of}/pid_for_children`, 'chroot', installed.root]
    const inFolder = ['env', '-C', this.path(cwd).replace(this.folder, '')]
    const child = spawn('nsenter', [...enter, ...inFolder, '/usr/lib/wine/wine64', ...argv], {
      env: { ...this.env, ...env, PATH: LINUX_PATH },
      stdio,
    })
    for (const descriptor of stdio) closeSync(descriptor)
    const [code] = await once(child, 'exit')
    const text = (name: string): string =>
      existsSync(streams) ? readFileSync(join(streams, name), 'utf8') : ''
    return { status: code ?? KILLED, stdout: text('out'), stderr: text('err') }
  }

  async dispose(): Promise<void> {
    await this.powerOff()
    rmSync(this.folder, { recursive: true, force: true })
  }
}
