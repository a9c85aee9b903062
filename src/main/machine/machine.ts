// A machine is a computer that runs panes: this one, or a remote over ssh.
import type { TerminalMessage } from '../../shared/protocol/messages'
import type { Call, Method, MethodOn } from '../../shared/protocol/methods'
import type { PaneId } from '../../shared/protocol/pane'
import type { Viewer } from './terminal/contract'

export type MachineMethod = Exclude<Method, MethodOn<'connection' | 'host'>>

/**
 * What the server's router sees of any machine. By then the params have been checked, panes are
 * named by their ids, and `host` and `focus` have been dealt with and taken out.
 */
export interface Machine {
  call: Call<MachineMethod>
  attach(paneId: PaneId, send: (message: TerminalMessage) => void): Viewer
}
