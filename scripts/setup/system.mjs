import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { findProgram, isRoot, run, SetupError } from './common.mjs'

/** @typedef {{ debian: string, present: () => boolean }} Need */

/** @type {(args: string[], program: string) => string} */
const outputOf = (args, program) => spawnSync(program, args, { encoding: 'utf8' }).stdout ?? ''

/** @type {(debian: string, file: string) => Need} */
const library = (debian, file) => ({
  debian,
  present: () => outputOf(['-p'], findProgram('ldconfig') ?? '/sbin/ldconfig').includes(file),
})

/** @type {(debian: string, name?: string) => Need} */
const program = (debian, name = debian) => ({
  debian,
  // A plain user's PATH may leave out /usr/sbin, which the tests' own PATH has.
  present: () => Boolean(findProgram(name)) || existsSync(`/usr/sbin/${name}`),
})

/** @type {(debian: string, pattern: string) => Need} */
const font = (debian, pattern) => ({ debian, present: () => outputOf([pattern], 'fc-list') !== '' })

/** @type {(debian: string, ...paths: string[]) => Need} */
const file = (debian, ...paths) => ({ debian, present: () => paths.some(existsSync) })

const LIBRARY_FOLDERS = [
  '/lib/x86_64-linux-gnu',
  '/lib/aarch64-linux-gnu',
  '/usr/lib64',
  '/usr/lib',
]

/** Debian's switch for having sshd installed but not running. Tests start their own. */
const SSHD_OFF_SWITCH = '/etc/ssh/sshd_not_to_be_run'

export const APP_NEEDS = [
  library('libgtk-3-0', 'libgtk-3.so.0'),
  library('libnss3', 'libnss3.so'),
  library('libasound2', 'libasound.so.2'),
  library('libgbm1', 'libgbm.so.1'),
  library('libxss1', 'libXss.so.1'),
  library('libxtst6', 'libXtst.so.6'),
  program('fontconfig', 'fc-list'),
  font('fonts-dejavu-core', ':lang=en'),
]

export const DISPLAY_NEEDS = [program('xvfb', 'xvfb-run'), program('xauth')]

/** Beyond what all tests need. @type {Record<string, Need[]>} */
export const STAGE_NEEDS = {
  bench: [program('ripgrep', 'rg')],
  windows: [program('gcc-mingw-w64-x86-64-win32', 'x86_64-w64-mingw32-gcc')],
  install: [program('xdotool'), program('desktop-file-utils', 'desktop-file-validate')],
}

export const TEST_NEEDS = [
  program('chromium'),
  program('curl'),
  program('git'),
  program('zsh'),
  program('fish'),
  program('tmux'),
  program('vim'),
  program('htop'),
  program('direnv'),
  program('bubblewrap', 'bwrap'),
  program('iproute2', 'ip'),
  program('procps', 'ps'),
  program('lsof'),
  program('systemd', 'systemd-analyze'),
  program('e2fsprogs', 'mkfs.ext4'),
  program('openssl'),
  program('openssh-client', 'ssh'),
  file('openssh-server', '/usr/sbin/sshd'),
  file('libnss-wrapper', ...LIBRARY_FOLDERS.map((folder) => `${folder}/libnss_wrapper.so`)),
  file(
    'libpam-google-authenticator',
    ...LIBRARY_FOLDERS.map((folder) => `${folder}/security/pam_google_authenticator.so`),
  ),
  font('fonts-noto-color-emoji', ':color=true'),
]

/** @returns {boolean} */
export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
}

/**
 * Ubuntu 24.04 and Debian 13 renamed many libraries with a "t64" ending.
 * @param {string} name
 * @returns {string}
 */
function nameOnThisRelease(name) {
  return outputOf(['show', `${name}t64`], 'apt-cache') ? `${name}t64` : name
}

/**
 * @param {Need[]} needs
 * @returns {void}
 */
export function ensureSystemPackages(needs) {
  if (process.platform !== 'linux') return
  const missing = needs.filter((need) => !need.present()).map((need) => need.debian)
  if (missing.length === 0) return
  if (!findProgram('apt-get')) {
    throw new SetupError(`Install your system's equivalents of: ${missing.join(' ')}`)
  }
  const addsSshd = missing.includes('openssh-server')
  if (!isRoot) {
    const before = addsSshd ? `sudo install -D -m 644 /dev/null ${SSHD_OFF_SWITCH} && ` : ''
    const line = `${before}sudo apt-get install -y ${missing.map(nameOnThisRelease).join(' ')}`
    throw new SetupError(`System packages are missing. Run this, then try again:\n\n  ${line}`)
  }
  if (addsSshd) {
    console.log(`Installing sshd for the tests. ${SSHD_OFF_SWITCH} keeps the system's own off.`)
    mkdirSync(dirname(SSHD_OFF_SWITCH), { recursive: true })
    writeFileSync(SSHD_OFF_SWITCH, '')
  }
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  run('apt-get', ['update', '-qq'], { env })
  const names = missing.map(nameOnThisRelease)
  run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...names], { env })
}
