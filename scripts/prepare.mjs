// npm runs this before it packs, and in an install from git. It needs no Electron.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs'
import { basename, join } from 'node:path'
import { main, root } from './setup/common.mjs'
import { ensurePackages } from './setup/packages.mjs'

/**
 * For a global install from git, npm means to install its temporary clone's packages, but passes
 * `--global` on. That links the clone into the global folder, where the real package would then
 * be unpacked through the link, and deleted with the clone.
 * @returns {void}
 */
function unlinkTemporaryClone() {
  const prefix = process.env.npm_config_global_prefix
  if (!prefix || !basename(root).startsWith('git-clone')) return
  const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'reprise')
  if (!lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) return
  if (realpathSync(place) !== realpathSync(root)) return
  unlinkSync(place)
  mkdirSync(place)
}

await main(async () => {
  // Set within that inner install. npm runs this script again straight after it.
  if (process.env._PACOTE_NO_PREPARE_) return
  unlinkTemporaryClone()
  if (!existsSync(join(root, 'node_modules', 'esbuild'))) ensurePackages()
  const { buildApp, buildHost, buildPage } = await import('./build/bundles.mjs')
  await Promise.all([buildHost(), buildApp(), buildPage()])
})
