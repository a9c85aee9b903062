// One pane: its conversation as text, its changes, or its terminal.
import { ChevronLeft } from 'lucide-react'
import { lazy, type ReactNode, Suspense, useEffect, useState } from 'react'
import { markOf } from '../../shared/protocol/needs'
import type { Pane, PaneId } from '../../shared/protocol/pane'
import type { ChangesPane } from '../../shared/protocol/state'
import { askHost, callHost } from '../host/connection'
import { folderWithHost } from '../host/per-host'
import { agentName, paneTitle } from '../host/selectors'
import { useHost, useHostStore, useMay } from '../host/store'
import { StatusMark, StatusWords } from '../panes/status-mark'
import { Button, IconButton } from '../ui/button'
import { Conversation } from './conversation'
import { goBack, goTo, PANE_VIEWS, type PaneView } from './route'

const Review = lazy(async () => ({ default: (await import('../review/review')).Review }))
const PhoneTerminal = lazy(async () => ({
  default: (await import('./phone-terminal')).PhoneTerminal,
}))

const VIEW_WORDS: Record<PaneView, string> = {
  conversation: 'Conversation',
  changes: 'Changes',
  terminal: 'Terminal',
}

function Changes({ pane: { id, host, cwd } }: { pane: Pane }): ReactNode {
  const [choice, setChoice] = useState<Pick<ChangesPane, 'pane' | 'scope'>>({
    pane: id,
    scope: 'task',
  })
  return (
    <section className="pane" aria-label="Changes">
      <Review
        {...{ id, host, cwd, ...choice }}
        isShown
        onChoice={(chosen) => setChoice({ ...choice, ...chosen })}
      />
    </section>
  )
}

function Shown({ pane, view: wanted }: { pane: Pane; view?: PaneView }): ReactNode {
  const { id, host, attention } = pane
  const about = useHost(
    (state) => `${agentName(state, pane.agent)} · ${folderWithHost(state, pane)}`,
  )
  const mayMark = useMay('reply')
  const mayConnect = useMay('everything')
  const views = PANE_VIEWS.filter((one) => one !== 'conversation' || pane.agent)
  const view = views.find((one) => one === (wanted ?? 'conversation')) ?? 'terminal'
  useEffect(() => {
    if (attention && mayMark && !document.hidden) askHost('pane.seen', { pane: id }).catch(() => {})
  }, [id, attention, mayMark])
  return (
    <>
      <header>
        <IconButton icon={ChevronLeft} label="Back" onClick={goBack} />
        <div className="grow">
          <h2 className="clip">{paneTitle(pane)}</h2>
          <p className="aside clip">{about}</p>
        </div>
        <StatusMark status={markOf(pane)} />
        <StatusWords status={markOf(pane)} />
      </header>
      <nav className="phone-views" aria-label="Views">
        {views.map((one) => (
          <button
            key={one}
            type="button"
            aria-current={one === view}
            onClick={() => goTo({ page: 'pane', pane: id, view: one })}
          >
            {VIEW_WORDS[one]}
          </button>
        ))}
      </nav>
      <Suspense fallback={<p className="phone-body aside">Loading…</p>}>
        {view === 'conversation' && <Conversation pane={pane} />}
        {view === 'changes' && <Changes pane={pane} />}
        {view === 'terminal' && <PhoneTerminal pane={pane} />}
      </Suspense>
      {pane.offline && (
        <footer className="line">
          <p className="aside grow" role="status">
            Nothing here is live, and nothing can be sent, while {host} is out of reach.
          </p>
          {mayConnect && (
            <Button onClick={() => callHost('remote.reconnect', { host })}>Reconnect</Button>
          )}
        </footer>
      )}
    </>
  )
}

export function PanePage({ paneId, view }: { paneId: PaneId; view?: PaneView }): ReactNode {
  const pane = useHost((state) => state.panes[paneId])
  // A notification can lead to a pane that was opened while this page was away.
  const isConnected = useHostStore(({ client }) => client !== null)
  return (
    <section className="cover" aria-label="Pane">
      {pane ? (
        <Shown pane={pane} view={view} />
      ) : (
        <header>
          <IconButton icon={ChevronLeft} label="Back" onClick={goBack} />
          <h2>{isConnected ? 'That pane has been closed.' : 'There is no news of that pane.'}</h2>
        </header>
      )}
    </section>
  )
}
