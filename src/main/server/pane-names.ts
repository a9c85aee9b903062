// A pane's name serves as its id, so no two open panes on any host may be given the same.
import { HostError } from '../../shared/protocol/messages'
import type { PaneId } from '../../shared/protocol/pane'
import { type HostState, LOCAL_HOST } from '../../shared/protocol/state'

export class PaneNames {
  /** Names that calls under way are about to give. */
  private readonly claims = new Set<{ name: string; paneId: PaneId }>()

  constructor(private readonly state: () => HostState) {}

  /** Runs `give` with the name kept for the pane, or throws if another pane has it. */
  async give<T>(name: string, paneId: PaneId, way: string, give: () => Promise<T>): Promise<T> {
    const holder = this.holderOf(name, paneId)
    if (holder) throw new HostError('invalid', `The name "${name}" is taken by ${holder}. ${way}`)
    const claim = { name, paneId }
    this.claims.add(claim)
    try {
      return await give()
    } finally {
      this.claims.delete(claim)
    }
  }

  private holderOf(name: string, paneId: PaneId): string | null {
    const { panes } = this.state()
    // Two panes may have it from an earlier release, or from a remote's own user.
    if (panes[paneId]?.name === name) return null
    const holder = Object.values(panes).find(
      (pane) => pane.id !== paneId && (pane.name === name || pane.id === name),
    )
    if (holder) return `pane ${holder.id}${holder.host === LOCAL_HOST ? '' : ` on ${holder.host}`}`
    const isClaimed = [...this.claims].some(
      (claim) => claim.name === name && claim.paneId !== paneId,
    )
    return isClaimed ? 'a pane that is being opened or renamed' : null
  }
}
