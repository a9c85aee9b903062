import { HostError } from '../../../shared/protocol/messages'
import type { Pane } from '../../../shared/protocol/pane'
import type { HostState } from '../../../shared/protocol/state'

/** On any host: by id, or by a name that only one pane has. */
export function findPane({ panes }: HostState, idOrName: string): Pane {
  const matches = Object.hasOwn(panes, idOrName)
    ? [panes[idOrName]]
    : Object.values(panes).filter(({ name }) => name === idOrName)
  const [pane, other] = matches
  if (other) throw new HostError('invalid', `Several panes are named "${idOrName}". Use an id.`)
  if (!pane)
    throw new HostError('not-found', `There is no pane "${idOrName}". See "reprise pane list".`)
  return pane
}
