import { ChevronDown, ChevronRight, CloudOff, Pin } from 'lucide-react'
import type { ReactNode } from 'react'
import type { SessionSummary } from '../../shared/protocol/history'
import { markOf } from '../../shared/protocol/needs'
import { countOf } from '../base/text'
import { folderWithHost, isReachable } from '../host/per-host'
import { agentName } from '../host/selectors'
import { hostState, useHost } from '../host/store'
import { StatusMark } from '../panes/status-mark'
import { useCover } from '../ui/cover'
import { RightClickMenu } from '../ui/menu'
import { ago, fullTime } from '../ui/times'
import { identityOf, openReader } from './history-store'
import { paneWith, refusalOf, resumeSession, sessionEntries } from './session-actions'

function Snippet({ session: { snippet = '', match } }: { session: SessionSummary }): ReactNode {
  const ranges = match?.ranges ?? []
  return (
    <>
      {ranges.map(([start, end], at) => (
        <span key={start}>
          {snippet.slice(ranges[at - 1]?.[1] ?? 0, start)}
          <mark>{snippet.slice(start, end)}</mark>
        </span>
      ))}
      {snippet.slice(ranges.at(-1)?.[1] ?? 0)}
    </>
  )
}

function peculiaritiesOf(session: SessionSummary): string[] {
  const { kind, onlyKept, refusals, damagedLines, isCut } = session
  if (kind === 'memory') return ['memory']
  return [
    onlyKept ? 'kept copy' : [],
    refusals.resume ? 'not resumable' : [],
    isCut ? 'cut short' : [],
    damagedLines ? countOf(damagedLines, 'damaged line') : [],
  ].flat()
}

function useIsRead(session: SessionSummary, id: string): boolean {
  return useCover(
    ({ reading }) => reading?.id === id && identityOf(reading.session) === identityOf(session),
  )
}

function ChildRow({
  session,
  child,
}: {
  session: SessionSummary
  child: SessionSummary
}): ReactNode {
  return (
    <button
      type="button"
      className="session-child clip"
      data-session-stop
      aria-current={useIsRead(session, child.id)}
      onClick={() => openReader(session, child.id)}
    >
      {child.title}
    </button>
  )
}

interface SessionRowProps {
  session: SessionSummary
  now: number
  isUnfolded: boolean
  toggleFold(): void
}

export function SessionRow({ session, now, isUnfolded, toggleFold }: SessionRowProps): ReactNode {
  const { title, cwd, host, children, snippet, match, updatedAt } = session
  const agent = useHost((state) => agentName(state, session.agent))
  const folder = useHost((state) =>
    cwd ? folderWithHost(state, { host, cwd }) : state.remotes.length > 0 ? host : '',
  )
  const isStale = useHost((state) => !isReachable(state, host))
  const status = useHost((state) => {
    const pane = paneWith(state, session)
    return pane && markOf(pane)
  })
  const isRead = useIsRead(session, match?.id ?? session.id)
  const isInTitle = match?.position === null && snippet === title
  return (
    <>
      <RightClickMenu entries={() => sessionEntries(session)}>
        <button
          type="button"
          className="session-row"
          data-session-stop
          data-stale={isStale}
          aria-current={isRead}
          title={[title, folder, fullTime(updatedAt)].filter(Boolean).join('\n')}
          onClick={() => openReader(session)}
          onDoubleClick={() => refusalOf(hostState(), session, 'resume') ?? resumeSession(session)}
        >
          <span className="session-line">
            {status && !isStale && <StatusMark status={status} />}
            <span className="session-title clip grow">
              {isInTitle ? <Snippet session={session} /> : title}
            </span>
            {session.pinned && <Pin aria-label="Pinned" />}
            {isStale && <CloudOff aria-label="Stale" />}
            <time dateTime={updatedAt}>{ago(updatedAt, now)}</time>
          </span>
          <span className="session-facts clip">
            {[agent, ...peculiaritiesOf(session), folder].filter(Boolean).join(' · ')}
          </span>
          {snippet && !isInTitle && (
            <span className="session-snippet">
              <Snippet session={session} />
            </span>
          )}
        </button>
      </RightClickMenu>
      {children.length > 0 && (
        <button
          type="button"
          className="session-fold"
          aria-expanded={isUnfolded}
          onClick={toggleFold}
        >
          {isUnfolded ? <ChevronDown /> : <ChevronRight />}
          {countOf(children.length, 'subagent')}
        </button>
      )}
      {isUnfolded &&
        children.map((child) => <ChildRow key={child.id} session={session} child={child} />)}
    </>
  )
}
