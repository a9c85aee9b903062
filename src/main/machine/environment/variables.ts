// Which variables reach a pane, and which of a launch's are worth recording.
import { basename } from 'node:path'
import type { EnvironmentDifference } from '../../agents/command-line'
import type { AgentDescriptor, Environment } from '../../agents/descriptor'
import { AGENTS } from '../../agents/registry'
import { fingerprint, isSecret } from '../../base/secrets'
import { joinPath, pathEntries } from '../../platform/programs'

export const SHIMS_FOLDER = 'reprise-shims'

/** Left by whatever started Reprise: Electron, npm, another terminal, or a Reprise pane. */
const FOREIGN =
  /^(REPRISE_(?!HOME$)|ELECTRON_|npm_(?!config_registry$)|VSCODE_|KITTY_|WEZTERM_|ITERM_|GHOSTTY_|ALACRITTY_|ZELLIJ|TERM_PROGRAM|TERM_SESSION_ID$|TMUX(_PANE)?$|STY$|VTE_VERSION$|WT_SESSION$|WINDOWID$|CHROME_DESKTOP$|(COLUMNS|LINES|SHLVL|OLDPWD|INIT_CWD|_)$)/

/** True for one login or one shell only, so a stored value would be wrong later. */
const PER_LOGIN =
  /^(SSH_(AUTH_SOCK|AGENT_PID|CLIENT|CONNECTION|TTY)$|(WAYLAND_)?DISPLAY$|XAUTHORITY$|DBUS_|XDG_(SESSION_|RUNTIME_DIR|SEAT|VTNR|DATA_DIRS)|GPG_(TTY|AGENT_INFO)$|KRB5CCNAME$|SECURITYSESSIONID$|TMPDIR$|DIRENV_|STARSHIP_|ATUIN_|POSH_|P9K_|_P9K_|__|FNM_MULTISHELL_PATH$|BASH_FUNC_|(USER|LOGNAME|PWD|TERM|COLORTERM|ZDOTDIR|PROMPT(_COMMAND)?|PS[0-4]|PSMODULEPATH|PATHEXT|LS_COLORS|REPRISE_HOME)$)/

function isTransient(name: string): boolean {
  return (
    FOREIGN.test(name) ||
    Object.values(AGENTS).some(({ variables }) => variables.transient.test(name))
  )
}

export function withoutShims(path: string | undefined): string[] {
  return pathEntries(path).filter((entry) => basename(entry) !== SHIMS_FOLDER)
}

export function cleanEnvironment(env: Environment): Environment {
  const kept = Object.fromEntries(Object.entries(env).filter(([name]) => !isTransient(name)))
  return { ...kept, PATH: joinPath(withoutShims(env.PATH)) }
}

export function applyDifference(base: Environment, difference: EnvironmentDifference): Environment {
  const entries = Object.entries({ ...base, ...difference })
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => entry[1] !== null))
}

/** A recorded PATH goes before the login's, since some of its folders lasted for one shell. */
export function applyRecorded(login: Environment, recorded: EnvironmentDifference): Environment {
  const PATH = joinPath([...pathEntries(recorded.PATH ?? ''), ...pathEntries(login.PATH)])
  return { ...applyDifference(login, recorded), PATH }
}

/** A secret that a launch had. It is named, and never stored. */
interface SecretVariable {
  name: string
  /** Part of a salted hash, where the launch replaced the login's own value. */
  fingerprint: string | null
}

export interface RecordedEnvironment {
  env: EnvironmentDifference
  secrets: SecretVariable[]
}

/**
 * What must be added to a new login to get `actual` back.
 * @param given what Reprise itself handed down: only these variables can have been unset on purpose
 */
export function recordEnvironment(launch: {
  agent: AgentDescriptor
  actual: Environment
  login: Environment
  given: Environment
  salt: string
}): RecordedEnvironment {
  const { credentials, store } = launch.agent.variables
  const actual = cleanEnvironment(launch.actual)
  const env: EnvironmentDifference = {}
  const secrets: SecretVariable[] = []
  for (const [name, value] of Object.entries(actual)) {
    if (PER_LOGIN.test(name)) continue
    const differs = launch.login[name] !== value
    const isPlace = name === 'PATH' || store.includes(name)
    if (credentials.includes(name) && isSecret(name, value)) {
      // The login's own key may be rotated freely; a key that replaced it must come back the same.
      secrets.push({ name, fingerprint: differs ? fingerprint(launch.salt, value) : null })
    } else if (!isPlace && isSecret(name, value)) {
      secrets.push({ name, fingerprint: null })
    } else if (differs || store.includes(name)) {
      env[name] = value
    }
  }
  for (const name of Object.keys(launch.login)) {
    const matters = name in launch.given || credentials.includes(name) || store.includes(name)
    if (matters && !(name in actual) && !PER_LOGIN.test(name)) env[name] = null
  }
  return { env, secrets }
}
