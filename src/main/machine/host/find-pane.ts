import { HostError } from '../../../shared/protocol/messages'
import type { Pane } from '../../../shared/protocol/pane'
import { type HostState, LOCAL_HOST } from '../../../shared/protocol/state'

/** On any host: by id, or by a name that only one pane has. */
export function findPane({ panes, moves }: HostState, idOrName: string): Pane {
  const matches = Object.hasOwn(panes, idOrName)
    ? [panes[idOrName]]
    : Object.values(panes).filter(({ name }) => name === idOrName)
  const [pane, other] = matches
  if (other) throw new HostError('invalid', `Several panes are named "${idOrName}". Use an id.`)
  if (!pane && moves?.some((move) => move.pane === idOrName))
    throw new HostError(
      'not-found',
      `Pane "${idOrName}" is between two hosts. Try again once its move has ended.`,
    )
  if (!pane)
    throw new HostError('not-found', `There is no pane "${idOrName}". See "reprise pane list".`)
  // A remote chooses its panes' ids, and must not catch what is meant for a name on another machine.
  if (pane.id === idOrName && pane.host !== LOCAL_HOST && !idOrName.startsWith('p_')) {
    const named = Object.values(panes).find(
      ({ name, host }) => name === idOrName && host !== pane.host,
    )
    if (named)
      throw new HostError(
        'invalid',
        `"${idOrName}" is the id of a pane on ${pane.host}, and the name of ${named.id}. Rename ${named.id}.`,
      )
  }
  return pane
}
