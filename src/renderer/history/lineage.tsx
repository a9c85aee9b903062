// Where a conversation in History came from, and where it has gone.
import type { ReactNode } from 'react'
import type { SessionSummary } from '../../shared/protocol/history'
import type { HandedFrom } from '../../shared/protocol/moves'
import { showError } from '../base/toast-store'
import { askHost } from '../host/connection'
import { isReachable } from '../host/per-host'
import { agentName, hostNames } from '../host/selectors'
import { hostState, useHost } from '../host/store'
import { Button } from '../ui/button'
import { openReader } from './history-store'

/** Looks on every host in reach, since it may have been moved. */
export async function readEarlier({ host, agent, id, title }: HandedFrom): Promise<void> {
  const state = hostState()
  for (const one of new Set(
    [host, ...hostNames(state)].filter((name) => isReachable(state, name)),
  )) {
    const list = await askHost('history.list', { host: one, agent, named: id }).catch(() => null)
    if (list?.sessions[0]) return openReader(list.sessions[0])
  }
  showError(`"${title}" is not in the History of any host in reach.`)
}

export function Lineage({
  session: { handedFrom, movedTo },
}: {
  session: SessionSummary
}): ReactNode {
  const agent = useHost((state) => handedFrom && agentName(state, handedFrom.agent))
  return (
    <>
      {movedTo && (
        <div className="banner">
          <p className="prose">
            This conversation was moved to {movedTo}, and may have later turns there.
          </p>
        </div>
      )}
      {handedFrom && (
        <div className="banner">
          <p className="grow prose">
            A new conversation, which took over from {agent}'s "{handedFrom.title}".
          </p>
          <Button onClick={() => readEarlier(handedFrom)}>Read that one</Button>
        </div>
      )}
    </>
  )
}
