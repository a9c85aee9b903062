// Why a pane can be given no prompt, as far as the window can tell without asking its host.
import type { Pane } from '../../shared/protocol/pane'
import type { HostState } from '../../shared/protocol/state'
import { whyUnavailable } from '../host/per-host'

export function promptRefusal(state: HostState, pane: Pane): string | null {
  if (pane.offline) return `${pane.host} is out of reach.`
  if (!pane.agent) return 'No agent runs here, and a shell would run the text.'
  return whyUnavailable(state, pane.host, 'queue.v1')
}
