import './attention.css'
import type { ReactNode } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { keyOf } from '../../shared/protocol/history'
import { MARK_WORDS, markOf, needsYou } from '../../shared/protocol/needs'
import type { Pane } from '../../shared/protocol/pane'
import { folderWithHost } from '../host/per-host'
import { agentName, allPanes, paneTitle } from '../host/selectors'
import { useHost } from '../host/store'
import { showPane } from '../panes/create-pane'
import { StatusMark } from '../panes/status-mark'
import { arrowKeysAmong } from '../ui/arrow-keys'
import { Modal } from '../ui/modal'
import { duration } from '../ui/times'
import { useAnswer } from '../ui/use-answer'
import { useNow } from '../ui/use-now'
import { closeDialog } from '../ui/view-store'

const POLL_MS = 2000

/** From the agent's own transcript, since its screen is all boxes and prompts. */
function useLastMessage({ host, agent, sessionId, offline }: Pane): string {
  const named = agent && sessionId && !offline ? { host, agent, named: sessionId } : null
  const session = useAnswer('history.list', named, POLL_MS).value?.sessions[0]
  const { value: page } = useAnswer(
    'history.read',
    session ? { host, session: keyOf(session) } : null,
    POLL_MS,
  )
  const last = page?.entries.findLast(
    ({ role, tool }) => tool || role === 'user' || role === 'assistant',
  )
  const speaker = last?.role === 'user' ? 'You' : last?.tool
  return `${speaker ? `${speaker}: ` : ''}${last?.text.slice(0, 400) ?? ''}`
}

function AgentRow({ pane, now }: { pane: Pane; now: number }): ReactNode {
  const agent = useHost((state) => agentName(state, pane.agent))
  const folder = useHost((state) => folderWithHost(state, pane))
  const status = markOf(pane)
  const message = useLastMessage(pane)
  const go = (): void => {
    closeDialog()
    void showPane(pane.id)
  }
  return (
    <li>
      <button
        type="button"
        className="overview-row"
        data-autofocus
        data-needy={needsYou(pane)}
        onClick={go}
      >
        <StatusMark status={status} />
        <strong className="clip">{paneTitle(pane)}</strong>
        <span className={`pane-status ${status}`}>
          {MARK_WORDS[status]}
          {pane.since > 0 && !pane.offline && ` · ${duration(now - pane.since)}`}
        </span>
        <span className="aside clip">{`${agent} · ${folder}`}</span>
        {message && <span className="overview-message">{message}</span>}
      </button>
    </li>
  )
}

export function OverviewDialog(): ReactNode {
  const panes = useHost(
    useShallow((state) =>
      allPanes(state)
        .filter(({ agent }) => agent !== null)
        .sort((a, b) => Number(needsYou(b)) - Number(needsYou(a))),
    ),
  )
  const now = useNow(1000)
  return (
    <Modal
      wide
      title="Overview"
      description="Every agent on every host. Those that need you come first."
    >
      {panes.length === 0 ? (
        <p className="inset aside">No agent is running. Start one, or a new task.</p>
      ) : (
        <ul className="launch-list" onKeyDown={arrowKeysAmong('button', 'vertical')}>
          {panes.map((pane) => (
            <AgentRow key={pane.id} pane={pane} now={now} />
          ))}
        </ul>
      )}
    </Modal>
  )
}
