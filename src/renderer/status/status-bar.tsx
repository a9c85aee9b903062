import './status.css'
import { ShieldAlert, ShieldCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { countOf } from '../base/text'
import { folderWithHost } from '../host/per-host'
import { allPanes, focusedPaneId, type ShownStatus, shownStatus } from '../host/selectors'
import { hostState, useHost } from '../host/store'
import { showPane } from '../panes/create-pane'
import { StatusMark } from '../panes/status-mark'
import { LinkMark, linkWords } from '../remote/link-mark'
import { Hint } from '../ui/button'
import { openDialog, useView } from '../ui/view-store'

function focusNextWith(status: ShownStatus): void {
  const state = hostState()
  const ids = allPanes(state).flatMap((pane) => (shownStatus(pane) === status ? pane.id : []))
  const pane = ids[(ids.indexOf(focusedPaneId(state) ?? '') + 1) % ids.length]
  if (pane) void showPane(pane)
}

function StatusCount({
  status,
}: {
  status: 'working' | 'waiting' | 'failed' | 'finished'
}): ReactNode {
  const count = useHost(
    (state) => allPanes(state).filter((pane) => shownStatus(pane) === status).length,
  )
  if (count === 0) return null
  const needs = count === 1 ? 'needs you' : 'need you'
  const words = `${count} ${status === 'waiting' ? needs : status}`
  return (
    <Hint text="Go to the next one">
      <button type="button" aria-label={words} onClick={() => focusNextWith(status)}>
        <StatusMark status={status} />
        {words}
      </button>
    </Hint>
  )
}

function Folder(): ReactNode {
  const folder = useHost((state) => {
    const pane = state.panes[focusedPaneId(state) ?? '']
    return pane && folderWithHost(state, pane)
  })
  return <span className="grow clip">{folder}</span>
}

/** Speaks for the remote that is worst off, since the sidebar may be hidden. */
function Hosts(): ReactNode {
  const count = useHost(({ remotes }) => remotes.length)
  const remote = useHost(
    ({ remotes }) => remotes.find(({ state }) => state !== 'connected') ?? remotes[0],
  )
  if (!remote) return null
  const subject = remote.state === 'connected' && count > 1 ? countOf(count, 'host') : remote.name
  const words = `${subject}: ${linkWords(remote.state).toLowerCase()}`
  return (
    <button type="button" aria-label={words} onClick={() => openDialog({ kind: 'hosts' })}>
      <LinkMark state={remote.state} />
      {words}
    </button>
  )
}

function Readiness(): ReactNode {
  const total = useHost((state) => allPanes(state).length)
  const ready = useHost((state) => allPanes(state).filter((pane) => pane.readiness.ready).length)
  if (total === 0) return <span>No panes yet</span>
  return (
    <button type="button" onClick={() => openDialog({ kind: 'readiness' })}>
      {ready === total ? (
        <ShieldCheck className="tone-success" />
      ) : (
        <ShieldAlert className="tone-warning" />
      )}
      {ready === total ? 'Safe' : 'Not safe'} to reboot: {ready} of {countOf(total, 'pane')}
      {ready < total && ' ready'}
    </button>
  )
}

export function StatusBar(): ReactNode {
  const isAfterPrefix = useView((view) => view.isAfterPrefix)
  const isHeadless = useHost((state) => state.info.mode === 'headless')
  return (
    <footer className="status-bar" data-area>
      <StatusCount status="working" />
      <StatusCount status="waiting" />
      <StatusCount status="failed" />
      <StatusCount status="finished" />
      {isAfterPrefix && <span className="chip accent">Prefix</span>}
      <Folder />
      {isHeadless && <span title="Quitting leaves it and its panes running.">Headless host</span>}
      <Hosts />
      <Readiness />
    </footer>
  )
}
