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

export function outcomeWords({ state, reason, confirmsOnPrompt }: PaneRestore): string {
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

export function summaryOf(report: RestoreReport): string {
  const cause = causeOf(report)
  if (report.asking) {
    const offer = `${countOf(awaitingConsent(report).length, 'session')} can be restored ${cause}.`
    const isLooping = report.asking === 'crash-loop'
    return isLooping ? `Reprise stopped twice while restoring. ${offer}` : offer
  }
  const sessions = sessionsOf(report)
  const lost = report.lost ? ['Changes were lost.'] : []
  const stuck = report.panes.filter((pane) => !sessions.includes(pane) && isTrouble(pane.restore))
  // They may well be running there.
  const unheard = report.panes.filter(({ restore }) => restore.reason === 'host-unreachable')
  const outOfReach = unheard.length > 0 ? [`${countOf(unheard.length, 'pane')} out of reach.`] : []
  const failed = stuck.filter((pane) => !unheard.includes(pane))
  if (sessions.length === 0) {
    const part = stuck.length > 0 ? `${report.panes.length - stuck.length} of ` : ''
    return [
      `Restored ${part}${countOf(report.panes.length, 'pane')} ${cause}.`,
      ...lost,
      ...outOfReach,
    ].join(' ')
  }
  const back = sessions.filter(({ restore }) => !isTrouble(restore) && restore.state !== 'pending')
  const cutOff = sessions.filter(({ restore }) => restore.cutOff).length
  const partial = sessions.filter(({ restore }) => restore.state === 'partial').length
  const unconfirmed = back.filter(({ restore }) => restore.state === 'launched').length
  const asleep = sessions.filter(({ restore }) => restore.actions.includes('resume')).length
  return [
    `Restored ${back.length} of ${countOf(sessions.length, 'session')} ${cause}.`,
    ...lost,
    ...outOfReach,
    ...(failed.length > 0 ? [`${countOf(failed.length, 'other pane')} not restored.`] : []),
    ...(partial > 0 ? [`${partial} came back with turns missing.`] : []),
    ...(cutOff > 0 ? [`${cutOff} cut off mid-turn.`] : []),
    ...(asleep > 0 ? [`${asleep} asleep.`] : []),
    ...(unconfirmed > 0 ? [`${unconfirmed} not confirmed yet.`] : []),
  ].join(' ')
}
