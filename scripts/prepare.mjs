// npm runs this before it packs, and in an install from git. It needs no Electron.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { main, root } from './setup/common.mjs'
import { ensurePackages } from './setup/packages.mjs'

await main(async () => {
  // A global install from git leaves its clone without packages.
  if (!existsSync(join(root, 'node_modules', 'esbuild'))) ensurePackages()
  const { buildApp, buildHost, buildPage } = await import('./build/bundles.mjs')
  await Promise.all([buildHost(), buildApp(), buildPage()])
})
