import {
  type Channel,
  type ClientMessage,
  type Fit,
  HostError,
  type HostMessage,
  type TerminalMessage,
} from './messages'
import type { Method, Params, Result } from './methods'
import type { PaneId } from './pane'
import { applyEvent, type HostState } from './state'

export type ClientChannel = Channel<HostMessage, ClientMessage>

export interface AttachedTerminal {
  input(data: Uint8Array): void
  ack(bytes: number): void
  fit(size: Fit): void
  detach(): void
}

interface PendingCall {
  resolve(value: unknown): void
  reject(error: HostError): void
}

const disconnected = (): HostError =>
  new HostError('disconnected', 'The connection to the Reprise host was lost.')

/** Calls the table of methods over any channel, with its types. Windows and the CLI both use it. */
export class HostClient {
  readonly closed: Promise<void>
  private isClosed = false
  private nextCallId = 1
  private readonly pending = new Map<number, PendingCall>()
  private readonly terminals = new Map<PaneId, (message: TerminalMessage) => void>()
  private subscription?: { state: HostState; listener: (state: HostState) => void }

  /** @param onUnsaved hears why a call that succeeded has not reached the disk */
  constructor(
    private readonly channel: ClientChannel,
    private readonly onUnsaved?: (problem: string) => void,
  ) {
    channel.onMessage((message) => this.receive(message))
    this.closed = new Promise((resolve) => {
      channel.onClose(() => {
        this.isClosed = true
        for (const call of this.pending.values()) call.reject(disconnected())
        this.pending.clear()
        resolve()
      })
    })
  }

  call<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    return new Promise((resolve, reject) => this.request(method, params, { resolve, reject }))
  }

  /** Calls `listener` with the whole state now and after every change. */
  subscribe(
    listener: (state: HostState) => void,
    params: Params<'state.subscribe'> = {},
  ): Promise<void> {
    return new Promise((resolve, reject) => {
      // Not through `call`: the next event may arrive before a promise would settle.
      const start = ({ state }: Result<'state.subscribe'>): void => {
        this.subscription = { state, listener }
        listener(state)
        resolve()
      }
      this.request('state.subscribe', params, { resolve: start, reject })
    })
  }

  /** @param viewerId needed only for a second viewer of a pane on the same connection */
  attach(
    pane: PaneId,
    listener: (message: TerminalMessage) => void,
    onError: (error: HostError) => void,
    viewerId?: string,
  ): AttachedTerminal {
    const paneId = viewerId ?? pane
    this.terminals.set(paneId, listener)
    this.call('terminal.attach', { paneId: pane, viewerId }).catch(onError)
    return {
      input: (data) => this.channel.send({ type: 'input', paneId, data }),
      ack: (bytes) => this.channel.send({ type: 'ack', paneId, bytes }),
      fit: (size) => this.channel.send({ ...size, type: 'fit', paneId }),
      detach: () => {
        this.terminals.delete(paneId)
        // It can only fail with the connection, which detaches everything.
        this.call('terminal.detach', { paneId }).catch(() => {})
      },
    }
  }

  close(): void {
    this.channel.close()
  }

  private request(method: Method, params: unknown, call: PendingCall): void {
    if (this.isClosed) {
      call.reject(disconnected())
      return
    }
    const id = this.nextCallId++
    this.pending.set(id, call)
    this.channel.send({ type: 'call', id, method, params })
  }

  private receive(message: HostMessage): void {
    switch (message.type) {
      case 'result':
      case 'error': {
        const call = this.pending.get(message.id)
        this.pending.delete(message.id)
        if (message.type === 'result' && message.unsaved) this.onUnsaved?.(message.unsaved)
        if (message.type === 'result') call?.resolve(message.value)
        else call?.reject(new HostError(message.code, message.message))
        break
      }
      case 'event':
        if (!this.subscription) break
        this.subscription.state = applyEvent(this.subscription.state, message.event)
        this.subscription.listener(this.subscription.state)
        break
      case 'screen':
      case 'output':
      case 'size':
        this.terminals.get(message.paneId)?.(message)
        break
    }
  }
}
