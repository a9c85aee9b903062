// All that needs the user, on every host. It lies over the panes.
import './inbox.css'
import { X } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useRef, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { type Need, needsYou, panesInNeed } from '../../shared/protocol/needs'
import type { Pane, PaneId } from '../../shared/protocol/pane'
import { countOf } from '../base/text'
import { callHost } from '../host/connection'
import { folderWithHost } from '../host/per-host'
import { allPanes, paneLabel } from '../host/selectors'
import { useHost, useMay } from '../host/store'
import { showPane } from '../panes/create-pane'
import { StatusMark } from '../panes/status-mark'
import { promptDraftKey, useDraft } from '../prompts/drafts'
import { Button, IconButton } from '../ui/button'
import { uncover } from '../ui/cover'
import { duration } from '../ui/times'
import { useKeptFocus } from '../ui/use-kept-focus'
import { useNow } from '../ui/use-now'
import { InboxEntry } from './inbox-entry'
import { useSteady } from './use-steady'

const STOPS = '[data-stop]'
const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 }

/** The arrows go from entry to entry, wherever in one the focus is. A text with lines keeps them. */
function onArrowKey(event: KeyboardEvent<HTMLElement>): void {
  const { key, target, currentTarget } = event
  const step = STEPS[key]
  if (!step || (target instanceof HTMLTextAreaElement && target.value)) return
  event.preventDefault()
  const stops = [...currentTarget.querySelectorAll<HTMLElement>(STOPS)]
  stops[stops.findIndex((stop) => stop.contains(document.activeElement)) + step]?.focus()
}

function WorkingRow({ pane, now }: { pane: Pane; now: number }): ReactNode {
  const label = useHost((state) => paneLabel(state, pane.id))
  const folder = useHost((state) => folderWithHost(state, pane))
  const queued = pane.queue?.prompts.length
  return (
    <li>
      <button type="button" className="working-row" data-stop onClick={() => showPane(pane.id)}>
        <StatusMark status="working" />
        <span className="clip">{label}</span>
        <span className="aside clip grow">{folder}</span>
        {queued && <span className="aside">{queued} queued</span>}
        {pane.since > 0 && <span className="aside">{duration(now - pane.since)}</span>}
      </button>
    </li>
  )
}

/** Its panes may need the user by now, so an empty inbox must not pass for good news. */
function OutOfReach({ host, count }: { host: string; count: number }): ReactNode {
  const mayConnect = useMay('everything')
  return (
    <div className="inset line">
      <StatusMark status="offline" />
      <p className="grow">
        {host} is out of reach, so there is no news of {countOf(count, 'pane')} there.
      </p>
      {mayConnect && (
        <Button onClick={() => callHost('remote.reconnect', { host })}>Reconnect</Button>
      )}
    </div>
  )
}

/** The entry whose question the user last denied. */
interface Denied {
  id: PaneId
  index: number
  turnsEnded: Pane['turnsEnded']
}

function isStoppedBy(denied: Denied | null, { id, status, lastTurn }: Pane): boolean {
  if (id !== denied?.id || status !== 'idle' || lastTurn?.outcome !== 'interrupted') return false
  return lastTurn.turn === (denied.turnsEnded ?? 0) + 1
}

/** @param isHome it is a page's first screen, and so cannot be closed */
export function InboxView({ isHome }: { isHome?: boolean }): ReactNode {
  const panes = useHost(useShallow(allPanes))
  const now = useNow(1000)
  const [root, list] = [useRef<HTMLElement>(null), useRef<HTMLUListElement>(null)]
  const [replying, setReplying] = useState<{ id: PaneId; index: number } | null>(null)
  const [denied, setDenied] = useState<Denied | null>(null)
  const isTyping = Boolean(useDraft(promptDraftKey(replying?.id ?? ''))?.text)

  const entries: { pane: Pane; need: Need | null }[] = panesInNeed(panes)
  const isListed = (pane: Pane): boolean => entries.some((entry) => entry.pane === pane)
  // Most agents stop at a denial, and wait to hear what to do instead.
  const stopped = panes.find((pane) => isStoppedBy(denied, pane) && !isListed(pane))
  if (stopped && denied) entries.splice(denied.index, 0, { pane: stopped, need: null })
  // An entry does not vanish under the hands of a user who is replying to it.
  const typedTo = panes.find((pane) => isTyping && pane.id === replying?.id && !isListed(pane))
  if (typedTo && replying) entries.splice(replying.index, 0, { pane: typedTo, need: null })

  const contents = entries.map(({ pane, need }) => [pane.id, need?.kind, pane.question?.id]).join()
  const isSteady = useSteady(list, contents)
  useKeptFocus(root, '.inbox-entry')
  const count = panes.filter(needsYou).length
  const working = panes.filter((one) => one.status === 'working' && !one.offline && !isListed(one))
  const away = Object.groupBy(
    panes.filter(({ offline }) => offline),
    ({ host }) => host,
  )
  return (
    <section
      className="cover inbox"
      aria-label="Inbox"
      data-area
      ref={root}
      tabIndex={-1}
      onKeyDown={onArrowKey}
    >
      <header>
        <h2>Inbox</h2>
        <p className="aside grow" role="status">
          {count > 0 && `${countOf(count, 'pane')} to look at`}
        </p>
        {!isHome && <IconButton icon={X} label="Close inbox" keys="Esc" onClick={uncover} />}
      </header>
      <div className="inbox-body">
        <ul className="inbox-entries" aria-label="Needs you" ref={list}>
          {entries.map(({ pane, need }, index) => (
            <InboxEntry
              key={pane.id}
              {...{ pane, need, now, isSteady }}
              isStopped={pane === stopped}
              onDenied={() => setDenied({ id: pane.id, index, turnsEnded: pane.turnsEnded })}
              isReplying={replying?.id === pane.id}
              onReplying={(isReplying) => setReplying(isReplying ? { id: pane.id, index } : null)}
            />
          ))}
        </ul>
        {entries.length === 0 && <p className="inbox-empty">Nothing needs you.</p>}
        {Object.entries(away).map(([host, there = []]) => (
          <OutOfReach key={host} host={host} count={there.length} />
        ))}
        {working.length > 0 && (
          <div>
            <h3 className="aside">Working</h3>
            <ul aria-label="Working">
              {working.map((pane) => (
                <WorkingRow key={pane.id} pane={pane} now={now} />
              ))}
            </ul>
          </div>
        )}
      </div>
    </section>
  )
}
