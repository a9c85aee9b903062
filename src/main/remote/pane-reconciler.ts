// Brings a remote's panes into line with the copies here: delivers closes, and puts back what it has lost.
import type { HostClient } from '../../shared/protocol/client'
import { messageOf } from '../../shared/protocol/messages'
import type { Pane, PaneId } from '../../shared/protocol/pane'
import type { CopyCircumstances } from './copy-view'
import type { RemoteState } from './incoming'
import type { PaneCopies } from './pane-copies'

interface ReconcilerNeeds {
  name: string
  panes: PaneCopies
  isMoving(paneId: PaneId): boolean
  /** Whether a lost pane needs the user, or a newer host, before it is put back. */
  mustWait(pane: Pane): boolean
  resume(paneId: PaneId): Promise<void>
  /** Whether the link of this client is still the one in use. */
  isCurrent(client: HostClient): boolean
  changed(): void
}

export class PaneReconciler {
  /** Open panes that the remote does not have. */
  readonly lost = new Map<PaneId, NonNullable<CopyCircumstances['lost']>>()
  /** Closes that are on their way. None rejects. */
  readonly closing = new Map<PaneId, Promise<unknown>>()

  constructor(private readonly needs: ReconcilerNeeds) {}

  reconcile(state: RemoteState, client: HostClient): void {
    const { panes, isMoving, mustWait, changed } = this.needs
    panes.absorb(state)
    for (const [id, { closed, view }] of panes.copies) {
      const isThere = Object.hasOwn(state.panes, id)
      if (isThere || closed) this.lost.delete(id)
      if (isThere && closed && !this.closing.has(id)) this.deliverClose(id, client)
      if (isThere || closed || this.lost.has(id) || isMoving(id)) continue
      const waits = state.stopping || mustWait(view)
      this.lost.set(id, waits ? 'waiting' : 'resuming')
      if (!waits) this.putBack(id, client)
    }
    changed()
  }

  private deliverClose(paneId: PaneId, client: HostClient): void {
    // If it fails with the link, the close is still undelivered and is sent on the next.
    const sent = client.call('pane.close', { pane: paneId }).catch(() => {})
    this.closing.set(
      paneId,
      sent.finally(() => this.closing.delete(paneId)),
    )
  }

  private putBack(paneId: PaneId, client: HostClient): void {
    const { name, resume, isCurrent, changed } = this.needs
    resume(paneId).catch((error: unknown) => {
      if (!isCurrent(client) || !this.lost.has(paneId)) return
      this.lost.set(paneId, {
        refused: `${name} could not take this pane back: ${messageOf(error)}`,
      })
      changed()
    })
  }
}
