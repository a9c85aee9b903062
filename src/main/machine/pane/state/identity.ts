// How an event from a pane's own agent changes its record. Pure.

import type { AgentEvent } from '../../../agents/descriptor'
import { cleanTitle } from '../../../base/titles'
import type { PaneRecord, Run, Session } from '../../store/records'

export interface IdentityChange {
  record: PaneRecord
  /** What the event showed about a resume that was waiting for proof. */
  proof: 'confirmed' | 'mismatch' | null
}

/** Only events that name the displayed session, such as a start or `/clear`, change the session. */
function sessionOnScreen(record: PaneRecord, run: Run, event: AgentEvent): Session | null {
  if (!event.claim && run.session?.id !== event.session.id) return run.session
  const known = [run.session, record.session].find((session) => session?.id === event.session.id)
  const ownRecord = record.launch?.id === run.launch.id ? record.session : null
  return {
    id: event.session.id,
    store: event.session.store ?? known?.store ?? null,
    hadTurn: Boolean(known?.hadTurn || event.hadTurn),
    title: cleanTitle(event.title) ?? known?.title ?? cleanTitle(event.prompt),
    // The mode belongs to the process, so it carries over to a new conversation.
    bypassesPermissions:
      event.bypassesPermissions ?? (run.session ?? ownRecord)?.bypassesPermissions ?? null,
  }
}

export function applyAgentEvent(record: PaneRecord, event: AgentEvent): IdentityChange {
  if (!record.run) return { record, proof: null }
  const session = sessionOnScreen(record, record.run, event)
  if (!session) return { record, proof: null }
  const { expected } = record.run
  const isAboutSession = session.id === event.session.id
  const cwd = (isAboutSession && event.cwd) || record.run.launch.cwd
  const run: Run = { ...record.run, session, launch: { ...record.run.launch, cwd } }

  if (expected !== null && session.id !== expected) {
    return { record: { ...record, run }, proof: 'mismatch' }
  }
  // A sleeping conversation gives way to a newly typed agent only once that has one of its own.
  const isSleeping = record.launch?.id !== run.launch.id && record.session?.hadTurn
  if (isSleeping && !session.hadTurn) return { record: { ...record, run }, proof: null }

  const cutOff = record.cutOff && record.session?.id === session.id && event.status !== 'working'
  return {
    record: {
      ...record,
      launch: run.launch,
      session,
      cutOff,
      // An agent that is being put to sleep still reports as it goes.
      asleep: record.asleep && record.launch?.id === run.launch.id,
      run: { ...run, expected: null },
    },
    proof: expected === null ? null : 'confirmed',
  }
}
