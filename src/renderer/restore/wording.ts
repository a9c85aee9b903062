import type { PaneRestore, RestoreState } from '../../shared/protocol/pane'
import {
  LOCAL_HOST,
  type ReportedPane,
  type RestoreCause,
  type RestoreReport,
} from '../../shared/protocol/state'
import { countOf } from '../base/text'

const CAUSES: Record<RestoreCause, string> = {
  planned: 'after a planned stop',
  crash: 'after a crash',
  reboot: 'after a reboot',
}

const OUTCOMES: Record<RestoreState, string> = {
  live: 'Running',
  pending: 'Not resumed yet',
  launched: 'Resuming',
  confirmed: 'Restored',
  partial: 'Turns missing',
  mismatch: 'Different session',
  fresh: 'Nothing to resume',
  blocked: 'Not restored',
}

const hadProgram = ({ state, actions }: PaneRestore): boolean =>
  state === 'fresh' && actions.includes('run-again')

export function outcomeWords(restore: PaneRestore): string {
  const { state, reason, confirmsOnPrompt } = restore
  if (hadProgram(restore)) return 'Program stopped'
  if (reason === 'host-unreachable') return 'Out of reach'
  return state === 'launched' && confirmsOnPrompt
    ? 'Confirms on your next message'
    : OUTCOMES[state]
}

export function isTrouble({ state }: PaneRestore): boolean {
  return state === 'blocked' || state === 'mismatch' || state === 'partial'
}

/** The panes that had a conversation to bring back. */
function sessionsOf({ panes }: RestoreReport): ReportedPane[] {
  return panes.filter(({ agent, restore }) => agent !== null && restore.state !== 'fresh')
}

export function awaitingConsent(report: RestoreReport): ReportedPane[] {
  return report.asking ? report.panes.filter(({ restore }) => restore.state === 'pending') : []
}

function causeOf({ cause, host }: RestoreReport): string {
  if (host === LOCAL_HOST) return CAUSES[cause]
  return `${CAUSES[cause]} ${cause === 'reboot' ? 'of' : 'on'} ${host}`
}

function hasFailed(restore: PaneRestore): boolean {
  // A pane whose host is out of reach may well be running there.
  return isTrouble(restore) && restore.state !== 'partial' && restore.reason !== 'host-unreachable'
}

interface Trouble {
  isIn(restore: PaneRestore): boolean
  words: string
}

/** Worst first. */
const TROUBLES: Trouble[] = [
  { isIn: hasFailed, words: 'not restored' },
  { isIn: ({ state }) => state === 'partial', words: 'came back with turns missing' },
  { isIn: (restore) => restore.cutOff && !hasFailed(restore), words: 'cut off mid-turn' },
  { isIn: ({ reason }) => reason === 'host-unreachable', words: 'out of reach' },
  { isIn: hadProgram, words: 'had a program running' },
]

export function troubleFirst(panes: ReportedPane[]): ReportedPane[] {
  const rankOf = ({ restore }: ReportedPane): number => {
    const index = TROUBLES.findIndex(({ isIn }) => isIn(restore))
    return index >= 0 ? index : TROUBLES.length + Number(restore.warnings.length === 0)
  }
  return panes.toSorted((a, b) => rankOf(a) - rankOf(b))
}

function troublesOf({ panes, lost }: RestoreReport): string[] {
  const counted = TROUBLES.flatMap(({ isIn, words }) => {
    const hit = panes.filter(({ restore }) => isIn(restore))
    const shells = hit.filter(({ agent }) => agent === null).length
    const subjects = [
      ...(hit.length > shells ? [countOf(hit.length - shells, 'session')] : []),
      ...(shells > 0 ? [countOf(shells, 'shell')] : []),
    ]
    return hit.length > 0 ? `${subjects.join(' and ')} ${words}.` : []
  })
  return lost ? ['Changes were lost.', ...counted] : counted
}

function progressOf(report: RestoreReport): string[] {
  const cause = causeOf(report)
  if (report.asking) {
    const offer = `${countOf(awaitingConsent(report).length, 'session')} can be restored ${cause}.`
    const isLooping = report.asking === 'crash-loop'
    return isLooping ? ['Reprise stopped twice while restoring.', offer] : [offer]
  }
  const sessions = sessionsOf(report)
  if (sessions.length === 0) {
    const back = report.panes.filter(({ restore }) => !isTrouble(restore)).length
    const part = back < report.panes.length ? `${back} of ` : ''
    return [`Restored ${part}${countOf(report.panes.length, 'pane')} ${cause}.`]
  }
  const back = sessions.filter(({ restore }) => !isTrouble(restore) && restore.state !== 'pending')
  const unconfirmed = back.filter(({ restore }) => restore.state === 'launched').length
  const asleep = sessions.filter(({ restore }) => restore.actions.includes('resume')).length
  return [
    `Restored ${back.length - unconfirmed} of ${countOf(sessions.length, 'session')} ${cause}.`,
    ...(asleep > 0 ? [`${asleep} asleep.`] : []),
    ...(unconfirmed > 0 ? [`${unconfirmed} started, but not confirmed yet.`] : []),
  ]
}

export function summaryOf(report: RestoreReport): string {
  return [...troublesOf(report), ...progressOf(report)].join(' ')
}
