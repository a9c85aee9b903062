// What a pane needs of its user, and how badly. Every count, mark, list and notice starts here. Pure.
import type { Pane, PaneStatus } from './pane'

/** Worst first. */
const NEED_KINDS = [
  'question',
  /** Its restore is blocked, or opened another session. */
  'not-restored',
  'turns-missing',
  'failed',
  /** The turn hit a rate or usage limit. */
  'limited',
  'cut-off',
  /** Its queue waits for the user. */
  'held',
  'finished',
  /** A long command in a shell has ended. */
  'command',
  'bell',
] as const

export type NeedKind = (typeof NEED_KINDS)[number]

export interface Need {
  kind: NeedKind
  /** One line of detail, or the host's sentence on the cause. Null when there is none. */
  message: string | null
  /** When it arose, by the clock of the pane's host. Null when that is not recorded. */
  at: number | null
  /** `pane.seen` settles it. Any other need lasts until its cause is dealt with. */
  endsWhenSeen: boolean
}

function lasting(kind: NeedKind, message: string | null, at: number | null = null): Need {
  return { kind, message, at, endsWhenSeen: false }
}

/** How the pane's last turn failed, whether or not the user has seen that. */
export function failureKind({ lastTurn }: Pane): 'failed' | 'limited' | null {
  if (lastTurn?.outcome !== 'failed') return null
  return lastTurn.failure?.limit ? 'limited' : 'failed'
}

const MINUTE_MS = 60_000
/** The provider's clock may be a little behind this machine's. */
const CLOCK_MARGIN_MS = 5000

/** When a limit is surely over. A time on the minute has probably lost its seconds. */
export function afterReset(resetsAt: number): number {
  return resetsAt + (resetsAt % MINUTE_MS === 0 ? MINUTE_MS : 0) + CLOCK_MARGIN_MS
}

function restoreNeed({ restore: { state, reason, message } }: Pane): Need | null {
  if (state === 'partial') return lasting('turns-missing', message)
  // A pane whose host is out of reach may well be running there.
  const isStuck = state === 'mismatch' || (state === 'blocked' && reason !== 'host-unreachable')
  return isStuck ? lasting('not-restored', message) : null
}

function cutOffNeed({ restore, queue }: Pane): Need | null {
  const willContinue = queue?.prompts.some(({ purpose }) => purpose === 'continue')
  return restore.cutOff && !willContinue ? lasting('cut-off', restore.message) : null
}

function unreadNeed(pane: Pane): Need | null {
  if (!pane.attention) return null
  const { kind, at, message = null } = pane.attention
  const unread = { message, at, endsWhenSeen: true }
  if (kind === 'bell' || kind === 'command') return { ...unread, kind }
  // The agent was stopped while it asked, so the question has gone and its turn never ended.
  if (kind === 'waiting')
    return { ...unread, kind: 'cut-off', message: message && `It was asking: ${message}` }
  const failure = failureKind(pane) ?? (kind === 'failed' ? kind : null)
  if (!failure) return { ...unread, kind: 'finished' }
  return { ...unread, kind: failure, message: pane.lastTurn?.failure?.message ?? message }
}

const rankOf = ({ kind }: Need): number => NEED_KINDS.indexOf(kind)

/** The worst thing that a pane needs. For a pane that is offline, that is as it was last seen. */
export function needOf(pane: Pane): Need | null {
  const { status, question, since, queue } = pane
  if (status === 'waiting') return lasting('question', question?.summary ?? null, since || null)
  const held = queue?.hold?.needsUser ? lasting('held', queue.hold.message) : null
  const needs = [restoreNeed(pane), cutOffNeed(pane), held, unreadNeed(pane)]
  return needs.filter((need) => need !== null).sort((a, b) => rankOf(a) - rankOf(b))[0] ?? null
}

/** Whether the user can do something for the pane now. An offline pane takes no answer. */
export function needsYou(pane: Pane): boolean {
  return !pane.offline && needOf(pane) !== null
}

export interface PaneInNeed {
  pane: Pane
  need: Need
}

/** Worst first, then the longest wait. Offline panes come last, and ties keep the given order. */
export function panesInNeed(panes: Pane[]): PaneInNeed[] {
  const waitedFrom = ({ at }: Need): number => at ?? Number.MAX_SAFE_INTEGER
  return panes
    .flatMap((pane) => {
      const need = needOf(pane)
      return need ? [{ pane, need }] : []
    })
    .sort(
      (a, b) =>
        Number(a.pane.offline) - Number(b.pane.offline) ||
        rankOf(a.need) - rankOf(b.need) ||
        waitedFrom(a.need) - waitedFrom(b.need),
    )
}

/** The one word or sign that stands for a pane. */
export type Mark = NeedKind | Exclude<PaneStatus, 'waiting'> | 'offline'

/** An agent can work on despite these, and its work is then the news. */
const BEHIND_WORK: NeedKind[] = ['turns-missing', 'held']

export function markOf(pane: Pane): Mark {
  const { offline, status, attention } = pane
  if (offline) return 'offline'
  if (status === 'waiting') return 'question'
  const kind = needOf(pane)?.kind
  // A failure that has been seen needs nothing more, but the pane must not look well.
  if (!kind) return ((status === 'idle' || status === 'asleep') && failureKind(pane)) || status
  if (kind === 'command' && attention?.exitStatus) return 'failed'
  return status === 'working' && BEHIND_WORK.includes(kind) ? status : kind
}

export const MARK_WORDS: Record<Mark, string> = {
  question: 'Needs you',
  'not-restored': 'Not restored',
  'turns-missing': 'Turns missing',
  failed: 'Failed',
  limited: 'Rate limited',
  'cut-off': 'Cut off',
  held: 'Queue held',
  finished: 'Finished',
  command: 'Command ended',
  bell: 'Bell',
  working: 'Working',
  idle: 'Idle',
  shell: 'Shell',
  asleep: 'Asleep',
  offline: 'Offline',
}

/** Trouble, then a lost link, then news. Marks that are left out have nothing to tell. */
const BY_URGENCY: Mark[] = [
  ...NEED_KINDS.slice(0, NEED_KINDS.indexOf('finished')),
  'offline',
  ...NEED_KINDS.slice(NEED_KINDS.indexOf('finished')),
  'working',
]

/** The mark that stands for several panes, as on a tab. Null when none has anything to tell. */
export function worstMark(panes: Pane[]): Mark | null {
  const marks = panes.map(markOf)
  return BY_URGENCY.find((mark) => marks.includes(mark)) ?? null
}
