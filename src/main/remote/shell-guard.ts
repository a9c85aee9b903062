// A 0.1.0 host passes every key to the shell behind a sleeping agent. This side keeps them back.
import type { Pane, PaneId } from '../../shared/protocol/pane'
import { agentName } from '../agents/lookup'

const CTRL_Z = 0x1a

function hasShellInFront({ status, restore }: Pane): boolean {
  return status === 'asleep' && (restore.state === 'pending' || restore.state === 'blocked')
}

export class ShellGuard {
  /** Panes whose shell the user has asked for, since their agent last ran. */
  private readonly opened = new Set<PaneId>()

  /** @param changed is called when a pane's view has to be made again */
  constructor(private readonly changed: () => void) {}

  open(pane: Pane): void {
    if (!hasShellInFront(pane)) return
    this.opened.add(pane.id)
    this.changed()
  }

  /** @returns whether the input is dropped */
  keepsBack(pane: Pane, data: Uint8Array): boolean {
    if (!hasShellInFront(pane) || this.opened.has(pane.id)) return false
    if (data.length === 1 && data[0] === CTRL_Z) this.open(pane)
    return true
  }

  /** Call for each change to a pane. */
  describe(pane: Pane): Pane {
    if (!hasShellInFront(pane)) this.opened.delete(pane.id)
    const { restore, host, offline } = pane
    if (!hasShellInFront(pane) || offline || restore.actions.length === 0) return pane
    const name = agentName(pane.agent ?? '')
    const nothingHeld = { text: '', isCut: false }
    if (this.opened.has(pane.id)) {
      const message = `Keys go to the pane's shell, not to ${name}.`
      return { ...pane, keys: { route: 'shell', message, ...nothingHeld } }
    }
    const message = `Keys are not sent: Reprise on ${host} is too old to hold them for ${name}. Ctrl+Z opens the pane's shell.`
    return {
      ...pane,
      keys: { route: 'refused', message, ...nothingHeld },
      restore: {
        ...restore,
        warnings: [...restore.warnings, message],
        actions: [...restore.actions, 'open-shell'],
      },
    }
  }
}
