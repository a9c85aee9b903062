// Everything that `npm run test:windows` needs. The tests find it through `out/wine.json`.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { cacheDir, digest, fillOnce, root, run, SetupError } from '../common.mjs'
import { ensureWindowsPrograms } from './programs.mjs'
import { ensureWineRoot } from './root.mjs'

/** @type {(name: string) => string} */
const beside = (name) => fileURLToPath(new URL(name, import.meta.url))

const LIBRARIES = 'usr/lib/x86_64-linux-gnu/wine/x86_64-windows'
const FIRST_BOOT = [
  'wine64 wineboot --init',
  // With this driver a program can open windows, although there is no display.
  "wine64 reg add 'HKCU\\Software\\Wine\\Drivers' /v Graphics /d null /f",
  // A crash ends its process, and does not wait for a debugger.
  "wine64 reg delete 'HKLM\\Software\\Microsoft\\Windows NT\\CurrentVersion\\AeDebug' /f",
  'wineserver64 --wait',
].join(' && ')

/**
 * The prefix that each test's own is copied from.
 * @param {string} wineRoot
 * @param {string} prefix
 * @returns {void}
 */
function makePrefix(wineRoot, prefix) {
  console.log(`Making a Wine prefix in ${prefix}…`)
  const script = `mount --bind "$2" "$1/prefix" && mount --rbind /dev "$1/dev" &&
    mount -t proc proc "$1/proc" && mount -t tmpfs tmpfs "$1/tmp" && chroot "$1" dash -c "$3"`
  const env = {
    PATH: '/usr/lib/wine:/usr/sbin:/usr/bin:/sbin:/bin',
    LANG: 'C.UTF-8',
    USER: 'user',
    WINEPREFIX: '/prefix',
    WINEDEBUG: '-all',
    // Wine would offer to download .NET and a browser engine.
    WINEDLLOVERRIDES: 'mscoree,mshtml=',
  }
  const alone = ['--mount', '--net', '--pid', '--fork']
  run('unshare', [...alone, 'sh', '-c', script, 'sh', wineRoot, prefix, FIRST_BOOT], { env })
  // Drive Z would show Linux's files.
  rmSync(join(prefix, 'dosdevices', 'z:'))
  // Each machine mounts the library that `buildGapFiller` makes over this file.
  writeFileSync(join(prefix, 'drive_c/windows/system32/wine-gaps0.dll'), '')
}

/**
 * Builds `gaps.c`, and a copy of Wine's kernel32.dll that loads it.
 * @param {string} wineRoot
 * @param {string} folder
 * @returns {void}
 */
function buildGapFiller(wineRoot, folder) {
  const libraries = join(wineRoot, LIBRARIES)
  const kernelbase = join(libraries, 'kernelbase.dll')
  const dump = run('x86_64-w64-mingw32-objdump', ['-p', kernelbase], { stdio: 'pipe' })
  const exported = [...dump.matchAll(/^\t\[ *\d+\] (\w+)$/gm)].map(([, name]) => name)
  /** @type {(file: string, lines: unknown[]) => void} */
  const write = (file, lines) => writeFileSync(join(folder, file), lines.join('\n'))
  write('imports.def', ['LIBRARY kernelbase.dll', 'EXPORTS', ...exported])
  write('exports.def', ['EXPORTS', ...exported.map((name) => `${name} = kernelbase.${name}`)])
  run('x86_64-w64-mingw32-dlltool', ['-d', 'imports.def', '-l', 'imports.a'], { cwd: folder })
  const bare = ['-shared', '-nostdlib', '-O1', '-e', 'start', '-o', 'wine-gaps0.dll']
  run('x86_64-w64-mingw32-gcc', [...bare, beside('gaps.c'), 'exports.def', 'imports.a'], {
    cwd: folder,
  })

  // The two names have the same length, so nothing else in the file moves.
  const kernel32 = readFileSync(join(libraries, 'kernel32.dll'), 'latin1')
  const patched = kernel32.replace('kernelbase.dll\0', 'wine-gaps0.dll\0')
  writeFileSync(join(folder, 'kernel32.dll'), patched, 'latin1')
}

/**
 * Wine's conhost.exe closes a pseudo-console at Ctrl+C. It has the code to pass the key on, as
 * Windows does, but jumps over that unless the console is a Linux terminal. This copy lacks the jumps.
 * @param {string} wineRoot
 * @param {string} folder
 * @returns {void}
 */
function mendCtrlC(wineRoot, folder) {
  const code = readFileSync(join(wineRoot, LIBRARIES, 'conhost.exe'), 'hex')
  // A jump, a test and another jump, just before the arguments for "left Ctrl" and "C".
  const jumps = /0f84.{8}41f64608010f84.{8}(?=41b90800000041b843000000)/g
  if (code.match(jumps)?.length !== 1)
    throw new SetupError("Debian's conhost.exe has changed, and `mendCtrlC` has to follow it.")
  const doNothing = '90'
  const mended = code.replace(jumps, (found) => doNothing.repeat(found.length / 2))
  writeFileSync(join(folder, 'conhost.exe'), mended, 'hex')
}

/** @returns {void} */
export function ensureWine() {
  const wineRoot = ensureWineRoot()
  const prefix = fillOnce(join(cacheDir, 'wine-prefix'), FIRST_BOOT, (folder) =>
    makePrefix(wineRoot, folder),
  )
  const sources = ['gaps.c', 'index.mjs'].map((name) => readFileSync(beside(name)))
  const gaps = fillOnce(join(cacheDir, `wine-gaps-${digest(...sources)}`), '1', (folder) => {
    buildGapFiller(wineRoot, folder)
    mendCtrlC(wineRoot, folder)
  })
  const tools = ensureWindowsPrograms()
  writeFileSync(
    join(root, 'out', 'wine.json'),
    JSON.stringify({ root: wineRoot, prefix, gaps, tools }),
  )
}
