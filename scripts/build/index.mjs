import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from '../setup/common.mjs'
import { ensureElectron } from '../setup/electron.mjs'
import { ensurePackages } from '../setup/packages.mjs'

/** @returns {Promise<import('../setup/electron.mjs').Runtime>} */
export async function installAndBuild() {
  ensurePackages()
  const runtime = ensureElectron()
  // Imported late, because it needs the packages.
  const { buildApp, buildHost, buildPage } = await import('./bundles.mjs')
  await Promise.all([buildHost(), buildApp(), buildPage()])
  // The `reprise` command and the tests find Electron here, whatever their HOME is.
  writeFileSync(join(root, 'out', 'runtime.json'), JSON.stringify(runtime))
  return runtime
}
