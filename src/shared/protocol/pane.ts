export type PaneId = string

export const PANE_STATUSES = ['working', 'waiting', 'idle', 'shell', 'asleep'] as const
export type PaneStatus = (typeof PANE_STATUSES)[number]

export const RESTORE_STATES = [
  'live',
  'pending',
  'launched',
  'confirmed',
  'mismatch',
  'fresh',
  'blocked',
] as const
export type RestoreState = (typeof RESTORE_STATES)[number]

export const BLOCKED_REASONS = [
  'session-missing',
  'cwd-missing',
  'agent-missing',
  'unknown-wrapper',
  'not-resumable',
  'secret-missing',
  'in-use',
  'exited',
  'host-unreachable',
  'host-too-old',
] as const
export type BlockedReason = (typeof BLOCKED_REASONS)[number]

/** What a pane offers its user now, most useful first. The host decides; a window draws them. */
export const PANE_ACTIONS = [
  /** `pane.retry`, worded as Resume: the record sleeps and nothing is wrong with it. */
  'resume',
  /** `pane.retry` */
  'retry',
  /** `pane.retry` with `force` */
  'resume-anyway',
  /** `pane.retry` with `cwd` */
  'choose-folder',
  /** Copies `restore.command`. */
  'copy-command',
  /** `pane.startFresh` */
  'start-fresh',
  /** `pane.keepSession`: after a mismatch, the conversation on screen becomes the record. */
  'keep-session',
  /** `pane.continue`: asks an agent that was cut off mid-turn to go on. */
  'continue',
  /** `pane.runAgain`: starts `Pane.runAgain`. */
  'run-again',
  /** `remote.update` for the pane's host. */
  'update-host',
  /** `pane.dismiss`: clears an offer or a remark, never a record. */
  'dismiss',
] as const
export type PaneAction = (typeof PANE_ACTIONS)[number]

export interface PaneRestore {
  state: RestoreState
  reason: BlockedReason | null
  /** What happened and the way out, in a sentence or two. Null when there is nothing to say. */
  message: string | null
  warnings: string[]
  /** The agent was in the middle of a turn when it was lost. */
  cutOff: boolean
  /** The resume command as a user would type it. For copying; it is never run. */
  command: string | null
  actions: PaneAction[]
}

/** What a reboot now would do to a pane. */
export interface PaneReadiness {
  ready: boolean
  reason: BlockedReason | 'unprotected' | null
  /** The cause and its fix. */
  message: string | null
  warnings: string[]
  /** The command that would be started, without hook flags. Null for a shell. */
  argv: string[] | null
}

export interface Pane {
  id: PaneId
  host: string
  /** Its host is out of reach: the rest is as last seen, and keys go nowhere. */
  offline: boolean
  name: string | null
  title: string
  /** The folder that a restore would use. */
  cwd: string
  /** The process that the host started. */
  pid: number | null
  agent: string | null
  sessionId: string | null
  status: PaneStatus
  /** When it got this status, by its host's clock. */
  since: number
  /** Set from when its agent ends a turn or asks something, until the user has looked. */
  attention: { kind: 'finished' | 'waiting'; at: number } | null
  restore: PaneRestore
  readiness: PaneReadiness
  /** The flag that makes the agent skip its permission prompts, if it runs with one. */
  permissionBypass: string | null
  /** Set while an agent runs here without hooks: why, and the fix. */
  unprotected: string | null
  /** A program that was running when the pane was lost. */
  runAgain: string[] | null
}

export function needsYou({ status, attention, offline }: Pane): boolean {
  return !offline && (status === 'waiting' || Boolean(attention))
}

/** A session becoming a pane's own, and why: `startup`, `clear`, `fork`, `successor`… */
export interface SessionChange {
  paneId: string
  agent: string
  sessionId: string
  store: string | null
  reason: string
  at: number
}

const ID_ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz'

/** The requester makes ids, so that repeating a request is harmless. */
export function randomId(kind: 'p' | 't' | 'w' | 's' | 'l'): string {
  const bytes = crypto.getRandomValues(new Uint8Array(13))
  return `${kind}_${Array.from(bytes, (byte) => ID_ALPHABET[byte % ID_ALPHABET.length]).join('')}`
}
