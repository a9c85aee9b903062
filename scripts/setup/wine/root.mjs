// A small Debian root that holds Wine, so that the machine's own packages stay as they are.
import { mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { cacheDir, digest, fillOnce, run, SetupError } from '../common.mjs'

/** Debian 13, which has Wine 10.0. */
const RELEASE = 'trixie'
/** libc-bin has the UTF-8 locale, without which Wine garbles file names. */
const PACKAGES = ['wine', 'wine64', 'dash', 'coreutils', 'libc-bin']
const KEYRING = '/usr/share/keyrings/debian-archive-keyring.gpg'

/** @returns {string} the address that this machine gets Debian's packages from */
function debianMirror() {
  const list = ['indextargets', '--format', '$(REPO_URI)', 'Origin: Debian', 'Label: Debian']
  const [mirror] = run('apt-get', list, { stdio: 'pipe' }).split('\n')
  if (mirror) return mirror
  throw new SetupError(
    'Wine comes from the Debian mirror that apt uses, and apt knows none. On Debian, run "apt-get update".',
  )
}

/**
 * Uses an apt state of its own, in which nothing is installed, so that every dependency comes too.
 * @param {string} state an empty folder
 * @returns {string[]} the paths of the packages
 */
function downloadPackages(state) {
  const [sources, archives] = [join(state, 'sources.list'), join(state, 'archives')]
  for (const folder of [archives, join(state, 'lists')])
    mkdirSync(join(folder, 'partial'), { recursive: true })
  writeFileSync(
    sources,
    `deb [arch=amd64 signed-by=${KEYRING}] ${debianMirror()} ${RELEASE} main\n`,
  )
  writeFileSync(join(state, 'status'), '')
  const settings = Object.entries({
    'Dir::Etc::SourceList': sources,
    'Dir::Etc::SourceParts': '-',
    'Dir::State': state,
    'Dir::State::status': join(state, 'status'),
    'Dir::Cache': state,
    'APT::Sandbox::User': 'root',
  }).flatMap(([name, value]) => ['-o', `${name}=${value}`])
  run('apt-get', [...settings, '-qq', 'update'])
  const download = ['install', '--download-only', '--no-install-recommends', ...PACKAGES]
  run('apt-get', [...settings, '-qq', ...download])
  return readdirSync(archives)
    .filter((name) => name.endsWith('.deb'))
    .map((name) => join(archives, name))
}

/**
 * @param {string} root
 * @returns {void}
 */
function unpackWine(root) {
  console.log(`Unpacking Wine into ${root}…`)
  const state = join(root, 'apt')
  const packages = downloadPackages(state)
  for (const deb of packages) run('dpkg-deb', ['--extract', deb, root])
  for (const name of ['bin', 'lib', 'lib64']) symlinkSync(join('usr', name), join(root, name))
  for (const name of ['dev', 'proc', 'tmp', 'prefix'])
    mkdirSync(join(root, name), { recursive: true })
  // Wine crashes for a user with no entry.
  writeFileSync(join(root, 'etc', 'passwd'), 'root:x:0:0::/tmp:/bin/sh\n')
  writeFileSync(join(root, 'etc', 'hosts'), '127.0.0.1 localhost\n')
  // This package's script makes a library that Wine cannot start without.
  const libwine = packages.filter((path) => basename(path).startsWith('libwine_'))
  run('dpkg-deb', ['--control', ...libwine, join(state, 'libwine')])
  run('chroot', [root, '/apt/libwine/postinst', 'configure'])
  rmSync(state, { recursive: true })
}

/** @returns {string} the root's folder */
export function ensureWineRoot() {
  return fillOnce(join(cacheDir, `wine-root-${digest(RELEASE, ...PACKAGES)}`), '1', unpackWine)
}
