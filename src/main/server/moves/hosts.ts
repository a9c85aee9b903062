// The machines that this host can send a pane between.

import { lacksCapability } from '../../../shared/protocol/capabilities'
import { messageOf } from '../../../shared/protocol/messages'
import type { PaneId } from '../../../shared/protocol/pane'
import { type HostState, LOCAL_HOST } from '../../../shared/protocol/state'
import type { Machine } from '../../machine/machine'
import type { Remote } from '../../remote/remote'
import type { Remotes } from '../../remote/remotes'
import type { Typing } from '../typing'
import type { Route } from './courier'

export class Hosts {
  constructor(
    private readonly local: Machine,
    private readonly remotes: Pick<Remotes, 'machine' | 'named'>,
    private readonly state: () => HostState,
    private readonly typing: Typing,
  ) {}

  route(from: string, to: string, parcel: string): Route {
    return { from: this.machine(from), to: this.machine(to), parcel, typing: this.typing }
  }

  machine(host: string): Machine {
    return host === LOCAL_HOST ? this.local : this.remotes.machine(host)
  }

  /** Null for this machine. */
  remote(host: string): Remote | null {
    return host === LOCAL_HOST ? null : this.remotes.named(host)
  }

  exists(host: string): boolean {
    return host === LOCAL_HOST || this.state().remotes.some(({ name }) => name === host)
  }

  isInReach(host: string): boolean {
    return (
      host === LOCAL_HOST ||
      this.state().remotes.some(({ name, state }) => name === host && state === 'connected')
    )
  }

  /** Why a host must be sent nothing. With an agent, it must be able to resume that too. */
  refusalOf(host: string, agent: string | null): { message: string; isTooOld: boolean } | null {
    const remote = this.remote(host)
    try {
      remote?.requireLink()
    } catch (error) {
      return { message: messageOf(error), isTooOld: false }
    }
    try {
      remote?.requireAgent(agent, 'any')
    } catch (error) {
      return { message: messageOf(error), isTooOld: true }
    }
    const message = remote && lacksCapability(host, remote.info?.capabilities ?? [], 'moves.v1')
    return message ? { message, isTooOld: true } : null
  }

  /** The folders that are open on a host, in which a clone may be. */
  foldersOn(host: string): string[] {
    return this.state().layout.workspaces.flatMap((workspace) =>
      workspace.host === host ? workspace.cwd : [],
    )
  }

  /** Stops showing a pane as that host's. This machine's own panes leave by themselves. */
  disown(host: string, paneId: PaneId): void {
    if (this.exists(host) && this.remote(host)?.panes.copies.has(paneId))
      this.remote(host)?.disown(paneId)
  }
}
