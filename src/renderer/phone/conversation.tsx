// A pane's conversation from the agent's own transcript, with its open question and a box to reply in.
import { type ReactNode, useRef, useState } from 'react'
import { keyOf, type SessionSummary } from '../../shared/protocol/history'
import { failureKind, needOf, type Need as PaneNeed } from '../../shared/protocol/needs'
import type { Pane } from '../../shared/protocol/pane'
import { Entries } from '../history/entries'
import { agentName } from '../host/selectors'
import { useHost, useHostStore, useMay } from '../host/store'
import { Details, WayForward } from '../inbox/inbox-entry'
import { ReplyBox } from '../inbox/reply-box'
import { useSteady } from '../inbox/use-steady'
import { dropPrompt } from '../prompts/dropping'
import { HoldButtons } from '../prompts/hold-buttons'
import { Button } from '../ui/button'
import { useAnswer } from '../ui/use-answer'

/** An agent's write can trail the end of its turn, so an idle one is read again too. */
const READ_EVERY_MS = { working: 1500, idle: 4000 }

interface PageProps {
  session: SessionSummary
  agent: string
  /** Absent for the last page, which alone can still grow. */
  before?: number
  everyMs?: number
  version?: unknown
}

/** One page, below those that the user has asked for before it. */
function Page({ session, agent, before, everyMs, version }: PageProps): ReactNode {
  const [showsEarlier, setShowsEarlier] = useState(false)
  const place = { host: session.host, session: keyOf(session), before }
  const { value, failure } = useAnswer('history.read', place, everyMs, version)
  // What has been read stays while the link is down.
  const known = useRef(value)
  known.current = value ?? known.current
  const page = known.current
  if (!page)
    return <p className={failure ? 'prose tone-error' : 'aside'}>{failure ?? 'Loading…'}</p>
  return (
    <>
      {page.before !== null &&
        (showsEarlier ? (
          <Page {...{ session, agent }} before={page.before} />
        ) : (
          <Button onClick={() => setShowsEarlier(true)}>Show earlier</Button>
        ))}
      <Entries entries={page.entries} agent={agent} />
      {page.remark && <p className="prose tone-warning">{page.remark}</p>}
    </>
  )
}

function Messages({ pane }: { pane: Pane }): ReactNode {
  const { host, agent, sessionId, status, turnsEnded } = pane
  const name = useHost((state) => agentName(state, agent))
  const isConnected = useHostStore(({ client }) => client !== null)
  const everyMs = READ_EVERY_MS[status === 'working' ? 'working' : 'idle']
  const version = `${status} ${turnsEnded} ${isConnected}`
  const found = useRef<SessionSummary>(undefined)
  const wanted =
    agent && sessionId && !found.current ? { host, agent, named: sessionId, fresh: true } : null
  const { value, failure } = useAnswer('history.list', wanted, everyMs, version)
  found.current ??= value?.sessions[0]
  if (found.current) return <Page session={found.current} agent={name} {...{ everyMs, version }} />
  const none = turnsEnded
    ? 'Reprise cannot read this conversation. The terminal shows it.'
    : 'Nothing has been said yet.'
  return <p className="aside">{failure ?? (wanted && !value ? 'Loading…' : none)}</p>
}

/** Looking at a pane marks its failure as seen, but the cause and the way on must stay. */
function lastFailure(pane: Pane): PaneNeed | null {
  const kind = (pane.status === 'idle' || pane.status === 'asleep') && failureKind(pane)
  const message = pane.lastTurn?.failure?.message ?? null
  return kind ? { kind, message, at: null, endsWhenSeen: false } : null
}

/** What the pane needs now, as the inbox shows it. */
function Need({ pane }: { pane: Pane }): ReactNode {
  const box = useRef<HTMLDivElement>(null)
  const need = needOf(pane) ?? lastFailure(pane)
  const isSteady = useSteady(box, `${need?.kind} ${pane.question?.id}`)
  const mayReply = useMay('reply')
  const isShown = need && need.kind !== 'finished' && need.kind !== 'held'
  return (
    <div className="phone-need inbox-entry" ref={box} hidden={!isShown}>
      {isShown && <Details pane={pane} need={need} />}
      {isShown && mayReply && (
        <fieldset className="buttons" disabled={pane.offline}>
          <WayForward {...{ pane, need, isSteady }} onDenied={() => {}} />
        </fieldset>
      )}
    </div>
  )
}

function Queued({ pane }: { pane: Pane }): ReactNode {
  const { prompts = [], hold } = pane.queue ?? {}
  const mayReply = useMay('reply')
  if (prompts.length === 0) return null
  return (
    <section className="inset stack" aria-label="Queue">
      {prompts.map(({ id, text, state }) => (
        <div key={id} className="line">
          <p className="grow clip">Queued: {text}</p>
          {mayReply && state !== 'sending' && state !== 'in-doubt' && (
            <Button variant="quiet" disabled={pane.offline} onClick={() => dropPrompt(pane.id, id)}>
              Drop
            </Button>
          )}
        </div>
      ))}
      {hold && <p className="aside">{hold.message}</p>}
      {mayReply && hold?.needsUser && hold.reason !== 'unseen' && (
        <div className="buttons">
          <HoldButtons pane={pane} />
        </div>
      )}
    </section>
  )
}

export function Conversation({ pane }: { pane: Pane }): ReactNode {
  const mayReply = useMay('reply')
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls, and keys must be able to do that. */}
      <section className="phone-conversation" aria-label="Conversation" tabIndex={0}>
        <div>
          <Messages key={pane.sessionId} pane={pane} />
          <Need pane={pane} />
          <Queued pane={pane} />
        </div>
      </section>
      {mayReply && !pane.offline && (
        <footer className="stack">
          <ReplyBox pane={pane} showsQueue />
        </footer>
      )}
    </>
  )
}
