import { createHash } from 'node:crypto'
import { lstatSync, mkdirSync, realpathSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'

export interface StatePaths {
  home: string
  settingsFile: string
  database: string
  lock: string
  backups: string
  /** What the database could not take, for the next start. */
  unsavedNote: string
  /** These two are about the state folder, so they are in the usual folder for settings. */
  unsavedNoteOutside: string
  volumeNote: string
  scrollback: string
  /** Hook events that could not be delivered. */
  spool: string
  historyIndex: string
  /** Copies of sessions that are in panes or pinned. */
  kept: string
  /** Copies of deleted sessions, for undoing. */
  trash: string
  /** Remotes' lists of sessions, as last seen. */
  lastLists: string
  clientAgents: string
  lastGoodSettings: string
  /** Set-up commands that the user has approved. */
  approvals: string
  consentFile: string
  /** Hooks, shims and shell integration, at a path that outlasts updates. */
  integration: string
  logFile: string
  electronData: string
  /** Short, owner-only, and emptied by a reboot. */
  runtime: string
  socket: string
}

function defaultFolders(env: NodeJS.ProcessEnv): { state: string; config: string } {
  const home = homedir()
  if (process.platform === 'darwin') {
    const folder = join(home, 'Library', 'Application Support', 'Reprise')
    return { state: folder, config: folder }
  }
  if (process.platform === 'win32') {
    return {
      state: join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'Reprise'),
      config: join(env.APPDATA || join(home, 'AppData', 'Roaming'), 'Reprise'),
    }
  }
  return {
    state: join(env.XDG_STATE_HOME || join(home, '.local', 'state'), 'reprise'),
    config: join(env.XDG_CONFIG_HOME || join(home, '.config'), 'reprise'),
  }
}

/** The same answer before and after the folder is made, and through any symlink to it. */
export function canonical(path: string): string {
  try {
    return realpathSync(path)
  } catch {
    return dirname(path) === path ? path : join(canonical(dirname(path)), basename(path))
  }
}

function shortHash(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16)
}

export function statePaths(env: NodeJS.ProcessEnv): StatePaths {
  const chosen = env.REPRISE_HOME && resolve(env.REPRISE_HOME)
  const { state: home, config } = chosen ? { state: chosen, config: chosen } : defaultFolders(env)
  const key = shortHash(canonical(home))
  // By the path as given, since where that leads changes when a volume goes.
  const outside = join(defaultFolders(env).config, 'state-folders', shortHash(home))
  const isWindows = process.platform === 'win32'
  // Not TMPDIR or XDG_RUNTIME_DIR: those differ between logins, and the latter goes at logout.
  const runtime = isWindows
    ? join(tmpdir(), 'reprise', key)
    : join('/tmp', `reprise-${process.getuid?.()}`, key)
  return {
    home,
    settingsFile: join(config, 'settings.json'),
    database: join(home, 'reprise.db'),
    lock: join(home, 'host.lock'),
    backups: join(home, 'backups'),
    unsavedNote: join(home, 'unsaved'),
    unsavedNoteOutside: `${outside}.unsaved`,
    volumeNote: `${outside}.volume`,
    scrollback: join(home, 'scrollback'),
    spool: join(home, 'spool'),
    historyIndex: join(home, 'history-index.db'),
    kept: join(home, 'kept'),
    trash: join(home, 'trash'),
    lastLists: join(home, 'remote-lists'),
    lastGoodSettings: join(home, 'last-good-settings.json'),
    approvals: join(home, 'approvals.json'),
    clientAgents: join(home, 'client-agents.json'),
    consentFile: join(home, 'consent.json'),
    integration: join(home, 'integration'),
    logFile: join(home, 'logs', 'host.log'),
    electronData: join(home, 'electron'),
    runtime,
    socket: isWindows ? `\\\\.\\pipe\\reprise-${key}` : join(runtime, 'host.sock'),
  }
}

/** Anyone can make a folder in /tmp, so one that is not ours alone is never trusted. */
export function checkRuntimeFolder(paths: StatePaths): void {
  const parent = dirname(paths.runtime)
  const stat = lstatSync(parent, { throwIfNoEntry: false })
  if (!stat || process.platform === 'win32') return
  if (!stat.isDirectory() || stat.uid !== process.getuid?.() || (stat.mode & 0o077) !== 0) {
    throw new Error(`${parent} is not a folder that you alone can use. Remove it and try again.`)
  }
}

export function makeRuntimeFolder(paths: StatePaths): void {
  mkdirSync(dirname(paths.runtime), { recursive: true, mode: 0o700 })
  checkRuntimeFolder(paths)
  mkdirSync(paths.runtime, { recursive: true, mode: 0o700 })
}
