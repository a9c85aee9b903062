import { createHash } from 'node:crypto'
import { mkdirSync, realpathSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { system } from './this-system'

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
  /** The terminals' colours, as a window last sent them. */
  lastColours: string
  /** Set-up commands that the user has approved. */
  approvals: string
  /** Unsent review comments and viewed marks. */
  reviews: string
  /** Parcels on their way, and what is remembered of panes that have come or gone. */
  moves: string
  /** The conversations that this machine keeps for others. */
  standby: string
  consentFile: string
  /** Hooks, shims and shell integration, at a path that outlasts updates. */
  integration: string
  logFile: string
  electronData: string
  /** Short, owner-only, and emptied by a reboot. */
  runtime: string
  socket: string
}

const { defaultFolders, runtimeRoot, checkRuntimeRoot, socketAddress } = system.places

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
  const runtime = join(runtimeRoot(), key)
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
    reviews: join(home, 'reviews'),
    moves: join(home, 'moves'),
    standby: join(home, 'standby'),
    clientAgents: join(home, 'client-agents.json'),
    consentFile: join(home, 'consent.json'),
    integration: join(home, 'integration'),
    logFile: join(home, 'logs', 'host.log'),
    lastColours: join(home, 'last-colours.json'),
    electronData: join(home, 'electron'),
    runtime,
    socket: socketAddress(runtime, key),
  }
}

/** Throws if another user could use it. */
export function checkRuntimeFolder(paths: StatePaths): void {
  checkRuntimeRoot(dirname(paths.runtime))
}

export function makeRuntimeFolder(paths: StatePaths): void {
  mkdirSync(dirname(paths.runtime), { recursive: true, mode: 0o700 })
  checkRuntimeFolder(paths)
  mkdirSync(paths.runtime, { recursive: true, mode: 0o700 })
}
