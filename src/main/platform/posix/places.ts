import { lstatSync } from 'node:fs'
import { join } from 'node:path'
import type { Places } from '../contract/places'

export const posixPlaces: Omit<Places, 'defaultFolders'> = {
  // Not TMPDIR or XDG_RUNTIME_DIR: those differ between logins, and the latter goes at logout.
  runtimeRoot: () => join('/tmp', `reprise-${process.getuid?.()}`),
  // Anyone can make a folder in /tmp, so one that is not ours alone is never trusted.
  checkRuntimeRoot(folder) {
    const stat = lstatSync(folder, { throwIfNoEntry: false })
    if (!stat) return
    if (!stat.isDirectory() || stat.uid !== process.getuid?.() || (stat.mode & 0o077) !== 0)
      throw new Error(`${folder} is not a folder that you alone can use. Remove it and try again.`)
  },
  socketAddress: (runtime) => join(runtime, 'host.sock'),
}
