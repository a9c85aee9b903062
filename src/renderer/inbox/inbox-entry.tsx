import type { KeyboardEvent, ReactNode } from 'react'
import { MARK_WORDS, markOf, type Need, type NeedKind } from '../../shared/protocol/needs'
import type { Pane, PaneAction } from '../../shared/protocol/pane'
import { isPhonePage } from '../base/page-kind'
import { callHost } from '../host/connection'
import { folderWithHost } from '../host/per-host'
import { agentName, paneLabel } from '../host/selectors'
import { useHost, useMay } from '../host/store'
import { showPane } from '../panes/create-pane'
import { StatusMark, StatusWords } from '../panes/status-mark'
import { ContinueButtons, LimitWords } from '../prompts/continue-buttons'
import { promptDraftKey, useDraft } from '../prompts/drafts'
import { HoldButtons } from '../prompts/hold-buttons'
import { MissingTurns } from '../restore/missing-turns'
import { PaneActions } from '../restore/pane-actions'
import { Button } from '../ui/button'
import { duration } from '../ui/times'
import { setComposing } from '../ui/view-store'
import { LastWords } from './last-words'
import { AnswerButtons, QuestionView } from './question-view'
import { ReplyBox } from './reply-box'

const TAKES_REPLY: NeedKind[] = ['failed', 'limited', 'cut-off', 'held', 'finished']
const ONLY_PROMPTS: PaneAction[] = ['continue', 'resend']

interface NeedProps {
  pane: Pane
  need: Need
}

function Said({ children }: { children: ReactNode }): ReactNode {
  return children && <p className="prose">{children}</p>
}

/** For a question that takes more than Allow or Deny. */
function WhereToAnswer(): ReactNode {
  const mayType = useMay('everything')
  const where = isPhonePage() ? "Answer it in the pane's Terminal." : 'Open the pane to answer.'
  return (
    <p className="aside">
      {mayType ? where : 'It must be answered in its terminal, and this device may not type there.'}
    </p>
  )
}

export function Details({ pane, need: { kind, message } }: NeedProps): ReactNode {
  const agent = useHost((state) => agentName(state, pane.agent))
  const { question, lastTurn, attention, restore } = pane
  switch (kind) {
    case 'question':
      return (
        <>
          {question ? (
            <QuestionView question={question} host={pane.host} />
          ) : (
            <Said>{agent} asks a question.</Said>
          )}
          {!question?.canAnswer && <WhereToAnswer />}
        </>
      )
    case 'turns-missing':
      return (
        <>
          <Said>{message}</Said>
          <MissingTurns paneId={pane.id} restore={restore} />
        </>
      )
    case 'failed':
      return <Said>{message ?? 'The turn failed. Its terminal shows why.'}</Said>
    case 'limited':
      return (
        <>
          <Said>{message}</Said>
          <p className="prose inbox-lead">
            <LimitWords pane={pane} />
          </p>
        </>
      )
    case 'cut-off': {
      // Of an agent that is not back yet, the host's message tells only why.
      const isSaid = message && restore.cutOff && pane.status !== 'asleep'
      return (
        <Said>
          {!isSaid && `${agent} was cut off in the middle of a turn. `}
          {message}
        </Said>
      )
    }
    case 'held':
      // `QueueLine` tells of it, under every kind of entry.
      return null
    case 'finished':
      return <LastWords key={`${lastTurn?.turn} ${attention?.at}`} pane={pane} />
    case 'command':
      return (
        <>
          {message && <code>{message}</code>}
          {attention?.exitStatus !== undefined && (
            <p className={attention.exitStatus === 0 ? 'aside' : 'prose tone-error'}>
              It ended with status {attention.exitStatus}.
            </p>
          )}
        </>
      )
    case 'not-restored':
    case 'bell':
      return <Said>{message}</Said>
  }
}

function QueueLine({ pane }: { pane: Pane }): ReactNode {
  const mayReply = useMay('reply')
  const { hold, prompts = [] } = pane.queue ?? {}
  const next = prompts.find(({ state }) => state === 'in-doubt') ?? prompts[0]
  if (!hold?.needsUser || !next) return null
  const showQueue = (): Promise<void> => showPane(pane.id).then(() => setComposing(pane.id))
  // These repeat what the entry says.
  const isSaid = hold.reason === 'question' || hold.reason === 'unsettled'
  return (
    <div className="inbox-queue">
      <div className="grow">
        <p className="clip">
          Queued: {next.text}
          {prompts.length > 1 && ` (and ${prompts.length - 1} more)`}
        </p>
        {!isSaid && <p className="aside">{hold.message}</p>}
      </div>
      {/* Send anyway needs a look at the terminal, so only the pane offers it. */}
      {hold.reason !== 'unseen' && mayReply && <HoldButtons pane={pane} />}
      {/* On a phone the queue is a part of the conversation, which Open shows. */}
      {!isPhonePage() && <Button onClick={showQueue}>Show queue</Button>}
    </div>
  )
}

export function WayForward({
  pane,
  need: { kind },
  isSteady,
  onDenied,
}: NeedProps & Pick<EntryProps, 'isSteady' | 'onDenied'>): ReactNode {
  const { id, question, restore, offline, queue } = pane
  const mayStartAgents = useMay('everything')
  if (kind === 'question' && question?.canAnswer)
    return (
      <AnswerButtons
        key={question.id}
        pane={id}
        questionId={question.id}
        {...{ isSteady, onDenied }}
      />
    )
  if (kind === 'failed' || kind === 'limited') return <ContinueButtons pane={pane} />
  const isOfRestore = ['not-restored', 'turns-missing', 'cut-off'].includes(kind)
  if (offline || !(isOfRestore || queue?.hold?.reason === 'asleep')) return null
  // Mark as read stands for Dismiss there. A shell must not be opened out of sight.
  const actions = restore.actions
    .filter((action) => action !== 'open-shell' && (action !== 'dismiss' || kind !== 'cut-off'))
    .filter((action) => mayStartAgents || ONLY_PROMPTS.includes(action))
  return <PaneActions paneId={id} restore={{ ...restore, actions }} />
}

/** Absent for a need that reading does not settle. */
function MarkAsRead({ pane: { id: pane, restore }, need }: NeedProps): ReactNode {
  const dismisses = useMay('everything') && need.kind === 'cut-off' && restore.cutOff
  if (!need.endsWhenSeen && !dismisses) return null
  const markAsRead = async (): Promise<void> => {
    await callHost('pane.seen', { pane })
    if (dismisses) await callHost('pane.dismiss', { pane })
  }
  return (
    <Button variant="quiet" onClick={markAsRead}>
      Mark as read
    </Button>
  )
}

interface EntryProps {
  pane: Pane
  /** Null for an entry that stays only for the user's reply. */
  need: Need | null
  now: number
  isSteady: boolean
  /** The agent has stopped at the user's denial. */
  isStopped: boolean
  onDenied(): void
  isReplying: boolean
  onReplying(isReplying: boolean): void
}

export function InboxEntry({
  pane,
  need,
  now,
  isSteady,
  isStopped,
  onDenied,
  isReplying,
  onReplying,
}: EntryProps): ReactNode {
  const label = useHost((state) => paneLabel(state, pane.id))
  const folder = useHost((state) => folderWithHost(state, pane))
  const mayReply = useMay('reply')
  const hasDraft = Boolean(useDraft(promptDraftKey(pane.id))?.text)
  const hasFailed = need?.kind === 'command' && pane.attention?.exitStatus
  const mark = hasFailed ? 'failed' : (need?.kind ?? markOf(pane))
  const takesReply =
    isStopped || (isReplying && hasDraft) || (need && TAKES_REPLY.includes(need.kind))
  const onKeyDown = ({ key, repeat, target, currentTarget }: KeyboardEvent): void => {
    // An Enter too many would open the pane, and the next would answer its question there.
    if (key === 'Enter' && target === currentTarget && !repeat && isSteady) void showPane(pane.id)
  }
  return (
    <li
      className="inbox-entry"
      aria-label={`${MARK_WORDS[mark]}: ${label}`}
      data-pane={pane.id}
      data-stop
      tabIndex={-1}
      onKeyDown={onKeyDown}
      onFocus={({ target }) => onReplying(target.matches('.reply-box *'))}
    >
      <header>
        <StatusMark status={mark} />
        <strong className="clip">{label}</strong>
        <span className="aside clip grow">{folder}</span>
        <StatusWords status={mark} />
        {need?.at && !pane.offline && <span className="aside">{duration(now - need.at)}</span>}
      </header>
      {pane.offline && (
        <p className="aside">
          As last seen. Nothing can be sent while {pane.host} is out of reach.
        </p>
      )}
      <fieldset className="stack" disabled={pane.offline}>
        {need && <Details pane={pane} need={need} />}
        {isStopped && <Said>The agent stopped at your denial. Tell it what to do instead.</Said>}
        <QueueLine pane={pane} />
      </fieldset>
      <footer>
        <fieldset className="buttons" disabled={pane.offline}>
          {need && mayReply && (
            <WayForward pane={pane} need={need} isSteady={isSteady} onDenied={onDenied} />
          )}
        </fieldset>
        <div className="reply stack">{takesReply && mayReply && <ReplyBox pane={pane} />}</div>
        <Button onClick={() => showPane(pane.id)}>Open</Button>
        <fieldset className="buttons" disabled={pane.offline}>
          {need && mayReply && <MarkAsRead pane={pane} need={need} />}
        </fieldset>
      </footer>
    </li>
  )
}
