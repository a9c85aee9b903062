import { join } from 'node:path'

/** Where Hermes keeps its default profile when `HERMES_HOME` is not set. */
export function nativeHermesRoot(home: string, env: Record<string, string>): string {
  if (process.platform !== 'win32') return join(home, '.hermes')
  return join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'hermes')
}
