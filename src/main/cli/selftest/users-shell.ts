import { defaultShell, findProgram, plainEnvironment } from '../../platform/programs'
import { loadSettings } from '../../server/settings/live-settings'
import { paths } from '../support'

/** The shell that a pane of the user's would get, and the one in the settings if that is not there. */
export function usersShell(): { program: string; missing: string | null } {
  const env = plainEnvironment(process.env)
  const { shell } = loadSettings(paths).settings
  const found = shell ? findProgram(shell, env, '.') : null
  return { program: found ?? defaultShell(env), missing: shell && !found ? shell : null }
}
