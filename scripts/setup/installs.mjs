// Makes every kind of install from a fresh clone of the last commit, for e2e/install to try.
import { chmodSync, cpSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { root, run } from './common.mjs'
import { environmentBeforeNpm } from './environment.mjs'

/** @returns {string} a folder that any user can read, and that goes when this process does */
export function makeInstalls() {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-installs-'))
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }))
  chmodSync(folder, 0o755)
  const clone = join(folder, 'clone')
  const env = environmentBeforeNpm()
  /** @type {(...args: string[]) => string} */
  const npm = (...args) => run('npm', [...args, '--loglevel=error'], { cwd: clone, env })

  run('git', ['clone', '--quiet', root, clone])
  npm('install', '--global', '--prefix', join(folder, 'git'), `git+${pathToFileURL(clone)}`)
  npm('run', 'package')
  npm('pack', '--pack-destination', 'dist')
  const dist = join(clone, 'dist')
  for (const name of readdirSync(dist)) {
    const [ending] = /\.(tar\.gz|deb|tgz)$/.exec(name) ?? []
    if (ending) cpSync(join(dist, name), join(folder, `reprise${ending}`))
  }
  npm('install', '--global', '--prefix', join(folder, 'pack'), join(folder, 'reprise.tgz'))
  rmSync(clone, { recursive: true })

  // The first use of an npm install fetches Electron, and the tests have no network.
  const finder = join(folder, 'pack/lib/node_modules/reprise/scripts/runtime.mjs')
  run(process.execPath, [finder], { env: { ...env, REPRISE_CACHE: join(folder, 'cache') } })
  return folder
}
