import { Handshake, Server } from 'lucide-react'
import type { ReactNode } from 'react'
import type { HandedFrom } from '../../shared/protocol/moves'
import type { PaneId } from '../../shared/protocol/pane'
import { LOCAL_HOST } from '../../shared/protocol/state'
import { readEarlier } from '../history/lineage'
import { agentName, paneIdsIn } from '../host/selectors'
import { useHost } from '../host/store'
import { Hint } from '../ui/button'
import { hostLabel } from './host-choice'

/** Names the host of a pane that has moved, and kept its place among another host's. */
export function GuestChip({ paneId }: { paneId: PaneId }): ReactNode {
  const host = useHost(({ panes, layout, remotes }) => {
    const own = remotes.length > 0 ? panes[paneId]?.host : undefined
    return own &&
      layout.workspaces.some((one) => one.host !== own && paneIdsIn(one.tabs).includes(paneId))
      ? own
      : null
  })
  return (
    host && (
      <span
        className="chip"
        role="img"
        aria-label={`Runs on ${hostLabel(host)}`}
        title={`Runs on ${hostLabel(host)}`}
      >
        <Server />
        <span className="chip-words clip">{host === LOCAL_HOST ? 'here' : host}</span>
      </span>
    )
  )
}

export function HandedFromChip({ from }: { from: HandedFrom }): ReactNode {
  const agent = useHost((state) => agentName(state, from.agent))
  return (
    <Hint text={`A new conversation, which took over from "${from.title}". Click to read that.`}>
      <button
        type="button"
        className="chip"
        aria-label={`New, from ${agent}`}
        onClick={() => readEarlier(from)}
      >
        <Handshake />
        <span className="chip-words clip">New, from {agent}</span>
      </button>
    </Hint>
  )
}
