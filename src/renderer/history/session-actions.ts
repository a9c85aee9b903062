// What can be done to a past conversation, and why not.

import { lacksCapability } from '../../shared/protocol/capabilities'
import {
  type HistoryAction,
  keyOf,
  paneOfSession,
  type SessionKey,
  type SessionSummary,
} from '../../shared/protocol/history'
import { type Pane, randomId } from '../../shared/protocol/pane'
import { type HostState, LOCAL_HOST } from '../../shared/protocol/state'
import type { ExportFormat } from '../../shared/text/transcript-export'
import { showError, showInfo, showUndo } from '../base/toast-store'
import { bridge } from '../host/bridge'
import { callHost } from '../host/connection'
import { isReachable, needsConsent, remoteNamed } from '../host/per-host'
import { agentName } from '../host/selectors'
import { hostState } from '../host/store'
import { focusTerminalIfFree } from '../terminal/focus'
import { chooseFolder } from '../ui/choose-folder'
import { copyAndSay } from '../ui/clipboard'
import { cover, uncover, useCover } from '../ui/cover'
import type { MenuEntry } from '../ui/menu'
import { openDialog } from '../ui/view-store'
import { identityOf, refreshHistory } from './history-store'

function placeOf(session: SessionSummary): { host: string; session: SessionKey } {
  return { host: session.host, session: keyOf(session) }
}

export function paneWith(state: HostState, session: SessionSummary): Pane | undefined {
  return paneOfSession(Object.values(state.panes), session)
}

export function refusalOf(
  state: HostState,
  session: SessionSummary,
  action: HistoryAction,
): string | null {
  const { host } = session
  if (!isReachable(state, host)) return `${host} is out of reach.`
  const info = host === LOCAL_HOST ? state.info : remoteNamed(state, host)?.info
  const isRunning = (paneWith(state, session)?.status ?? 'asleep') !== 'asleep'
  return (
    lacksCapability(host, info?.capabilities ?? [], `history.${action}.v1`) ??
    session.refusals[action] ??
    (action === 'delete' && isRunning ? 'It is running in a pane.' : null)
  )
}

/** Keeps the reader in step, since the session may have left the list that it was opened from. */
function changed(session: SessionSummary | null | undefined): void {
  const { reading } = useCover.getState()
  if (session && reading && identityOf(reading.session) === identityOf(session))
    cover({ reading: { ...reading, session } })
  refreshHistory()
}

async function resumeIn(session: SessionSummary, cwd?: string): Promise<void> {
  const pane = await callHost('history.resume', { ...placeOf(session), paneId: randomId('p'), cwd })
  if (!pane) return
  uncover()
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur()
  focusTerminalIfFree()
}

export function resumeLabel(state: HostState, session: SessionSummary): string {
  if (paneWith(state, session)) return 'Go to its pane'
  return session.cwd ? 'Resume' : 'Resume in a folder…'
}

export function resumeSession(session: SessionSummary): void {
  const state = hostState()
  const { host, agent, cwd } = session
  const hasPane = paneWith(state, session) !== undefined
  const start = (): void =>
    void (cwd || hasPane
      ? resumeIn(session)
      : chooseFolder(host, (folder) => resumeIn(session, folder)))
  if (!hasPane && needsConsent(state, host, agent))
    openDialog({ kind: 'consent', host, agent, start })
  else start()
}

export async function renameSession(session: SessionSummary, title: string): Promise<void> {
  const renamed = await callHost('history.rename', { ...placeOf(session), title })
  for (const warning of renamed?.warnings ?? []) showError(warning)
  changed(renamed?.session)
}

export async function togglePin(session: SessionSummary): Promise<void> {
  changed(await callHost('history.pin', { ...placeOf(session), pinned: !session.pinned }))
}

export async function deleteSession(session: SessionSummary): Promise<void> {
  const { host, id, title } = session
  if ((await callHost('history.delete', placeOf(session))) === null) return
  const { reading } = useCover.getState()
  if (reading && identityOf(reading.session) === identityOf(session)) uncover()
  refreshHistory()
  showUndo(`Deleted “${title}”.`, () => callHost('history.undelete', { host, id }).then(changed))
}

async function exportSession(session: SessionSummary, format: ExportFormat): Promise<void> {
  const outcome = await bridge.exportSession({
    session,
    format,
    agentName: agentName(hostState(), session.agent),
  })
  if (outcome && 'failure' in outcome) showError(`It was not exported. ${outcome.failure}`)
  else if (outcome) showInfo(`Exported to ${outcome.path}.`)
}

export function sessionEntries(session: SessionSummary): MenuEntry[] {
  const state = hostState()
  const entry = (label: string, action: HistoryAction, run: () => unknown): MenuEntry => ({
    label,
    run,
    disabled: refusalOf(state, session, action) ?? undefined,
  })
  return [
    entry(resumeLabel(state, session), 'resume', () => resumeSession(session)),
    entry('Rename…', 'rename', () => openDialog({ kind: 'rename-session', session })),
    entry(session.pinned ? 'Unpin' : 'Pin', 'pin', () => togglePin(session)),
    'separator',
    entry('Export as Markdown…', 'read', () => exportSession(session, 'markdown')),
    entry('Export as JSON…', 'read', () => exportSession(session, 'json')),
    { label: 'Copy session id', run: () => copyAndSay(session.id, 'Session id') },
    'separator',
    entry('Delete…', 'delete', () => openDialog({ kind: 'delete-session', session })),
  ]
}
