import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Places } from '../contract/places'

export const windowsPlaces: Places = {
  defaultFolders: (env) => ({
    state: join(env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'Reprise'),
    config: join(env.APPDATA || join(homedir(), 'AppData', 'Roaming'), 'Reprise'),
  }),
  runtimeRoot: () => join(tmpdir(), 'reprise'),
  // The temporary folder is inside the user's profile, and has its permissions.
  checkRuntimeRoot: () => {},
  socketAddress: (_runtime, key) => `\\\\.\\pipe\\reprise-${key}`,
}
