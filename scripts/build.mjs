import { installAndBuild } from './build/index.mjs'
import { main } from './setup/common.mjs'
import { APP_NEEDS, ensureSystemPackages } from './setup/system.mjs'

await main(async () => {
  await installAndBuild()
  // On Node 20 the `reprise` command runs inside Electron, which needs its libraries to load.
  if (Number.parseInt(process.versions.node, 10) < 22) ensureSystemPackages(APP_NEEDS)
})
