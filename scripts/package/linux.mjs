// Packs electron-builder's folder with the system's own tools. Its own targets download theirs.
import { chmodSync, cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { findProgram, manifest, root, run } from '../setup/common.mjs'

const { version, description } = manifest
const UNPACKED = process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`
const DEBIAN_ARCH = process.arch === 'x64' ? 'amd64' : process.arch
/** The "t64" names are those of Ubuntu 24.04 and Debian 13. */
const DEPENDS = [
  'libgtk-3-0t64 | libgtk-3-0',
  'libasound2t64 | libasound2',
  ...['libnss3', 'libgbm1', 'libxss1', 'libxtst6', 'curl'],
]
const COMPLETIONS = {
  bash: 'usr/share/bash-completion/completions/reprise',
  zsh: 'usr/share/zsh/vendor-completions/_reprise',
  fish: 'usr/share/fish/vendor_completions.d/reprise.fish',
}

/**
 * @param {string} dist
 * @returns {string} the file
 */
export function makeTarball(dist) {
  const file = join(dist, `reprise-${version}-linux-${process.arch}.tar.gz`)
  const neutral = ['--owner=0', '--group=0', '--numeric-owner', '--mode=go+rX,go-w']
  run('tar', ['-czf', file, ...neutral, `--transform=s/^${UNPACKED}/reprise/S`, UNPACKED], {
    cwd: dist,
  })
  return file
}

/**
 * @param {string} dist
 * @returns {string | undefined} the file
 */
export function makeDeb(dist) {
  if (!findProgram('dpkg-deb')) {
    console.log('No .deb was made, since dpkg-deb is not installed.')
    return undefined
  }
  const tree = join(dist, 'deb')
  /** @type {(path: string) => string} */
  const place = (path) => {
    mkdirSync(dirname(join(tree, path)), { recursive: true })
    return join(tree, path)
  }
  cpSync(join(dist, UNPACKED), place('opt/reprise'), { recursive: true, verbatimSymlinks: true })
  symlinkSync('/opt/reprise/bin/reprise', place('usr/bin/reprise'))
  for (const [from, to] of Object.entries({
    'resources/package/reprise.desktop': 'usr/share/applications/reprise.desktop',
    'resources/icons/icon.png': 'usr/share/icons/hicolor/512x512/apps/reprise.png',
    'resources/icons/icon.svg': 'usr/share/icons/hicolor/scalable/apps/reprise.svg',
    LICENSE: 'usr/share/doc/reprise/copyright',
  })) {
    cpSync(join(root, from), place(to))
  }
  for (const [shell, path] of Object.entries(COMPLETIONS)) {
    const command = join(dist, UNPACKED, 'bin', 'reprise')
    writeFileSync(place(path), run(command, ['completion', shell], { stdio: 'pipe' }))
  }
  const fields = {
    Package: 'reprise',
    Version: version,
    Architecture: DEBIAN_ARCH,
    Maintainer: 'The Reprise contributors',
    'Installed-Size': Number.parseInt(run('du', ['-sk', tree], { stdio: 'pipe' }), 10),
    Depends: DEPENDS.join(', '),
    Recommends: 'git, openssh-client',
    Section: 'devel',
    Priority: 'optional',
    Description: description,
  }
  const lines = Object.entries(fields).map(([name, value]) => `${name}: ${value}\n`)
  writeFileSync(place('DEBIAN/control'), lines.join(''))
  run('chmod', ['-R', 'go+rX,go-w', tree])
  // Chromium's sandbox falls back on it where users may not make namespaces.
  chmodSync(join(tree, 'opt/reprise/chrome-sandbox'), 0o4755)

  const file = join(dist, `reprise_${version}_${DEBIAN_ARCH}.deb`)
  run('dpkg-deb', ['--root-owner-group', '-Zgzip', '-z6', '--build', basename(tree), file], {
    cwd: dist,
    stdio: ['ignore', 'ignore', 'inherit'],
  })
  rmSync(tree, { recursive: true })
  return file
}
