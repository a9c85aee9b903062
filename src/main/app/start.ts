// The app's entry. It is a bundle of its own, so that the main one is read from V8's code cache.
import { enableCompileCache } from 'node:module'
import { join } from 'node:path'
import { makePrivateFolder } from '../base/files'
import { requireStateVolume } from '../machine/store/state-volume'
import { statePaths } from '../platform/paths'

// `platform/linux/sandbox.ts` asks this to learn whether the sandbox starts. Bare Electron answers it too.
if (process.argv.includes('--version')) {
  console.log(`v${process.versions.electron}`)
  process.exit()
}

try {
  const paths = statePaths(process.env)
  requireStateVolume(paths)
  const folder = join(paths.electronData, 'compiled')
  makePrivateFolder(folder)
  enableCompileCache(folder)
} catch {
  // The app says what is wrong with its state folder.
}
require(join(__dirname, 'main.cjs'))
