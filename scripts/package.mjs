// npm run package: this system's packages, in `dist`.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { installAndBuild } from './build/index.mjs'
import { makeDeb, makeTarball } from './package/linux.mjs'
import { main, root, run } from './setup/common.mjs'
import { APP_NEEDS, ensureSystemPackages } from './setup/system.mjs'

await main(async () => {
  ensureSystemPackages(APP_NEEDS)
  const runtime = await installAndBuild()
  const dist = join(root, 'dist')
  rmSync(dist, { recursive: true, force: true })
  mkdirSync(join(dist, 'generated'), { recursive: true })
  const { args } = runtime
  writeFileSync(join(dist, 'generated', 'runtime.json'), JSON.stringify({ args }))

  // On Electron's own Node, since electron-builder needs a newer one than the other scripts.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  run(runtime.path, [join(root, 'scripts', 'package', 'builder.mjs')], { env })
  if (process.platform !== 'linux') return
  for (const file of [makeTarball(dist), makeDeb(dist)]) if (file) console.log(`Made ${file}`)
})
