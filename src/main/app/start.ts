// The app's entry. It is a bundle of its own, so that the main one is read from V8's code cache.

import { join } from 'node:path'
import { requireStateVolume } from '../machine/store/state-volume'
import { statePaths } from '../platform/paths'
import { runWithCachedCode } from './cached-code'

// `platform/linux/sandbox.ts` asks this to learn whether the sandbox starts. Bare Electron answers it too.
if (process.argv.includes('--version')) {
  console.log(`v${process.versions.electron}`)
  process.exit()
}

function cacheFile(): string | null {
  try {
    const paths = statePaths(process.env)
    requireStateVolume(paths)
    return join(paths.electronData, 'compiled-code')
  } catch {
    // The app says what is wrong with its state folder.
    return null
  }
}

const [main, cache] = [join(__dirname, 'main.cjs'), cacheFile()]
if (cache) runWithCachedCode(main, cache)
else require(main)
