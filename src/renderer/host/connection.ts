import { HostClient } from '../../shared/protocol/client'
import { type HostMessage, messageOf } from '../../shared/protocol/messages'
import type { Method, Params, Result } from '../../shared/protocol/methods'
import { placeOfView } from '../../shared/protocol/view-place'
import type { LinkStatus } from '../../shared/window/bridge'
import { showError } from '../base/toast-store'
import { bridge } from './bridge'
import { useHostStore } from './store'

interface Connection {
  client: HostClient
  deliver(message: HostMessage): void
  end(): void
}

let current: Connection | null = null

bridge.onHostMessage((message) => current?.deliver(message))

function openConnection(number: number): Connection {
  let deliver: Connection['deliver']
  let end: Connection['end']
  const client = new HostClient({
    send: (message) => bridge.sendToHost(number, message),
    onMessage: (listener) => {
      deliver = listener
    },
    onClose: (listener) => {
      end = listener
    },
    close: () => end(),
  })
  return { client, deliver: (message) => deliver(message), end: () => end() }
}

export function followLink(link: LinkStatus): void {
  current?.end()
  current = link.kind === 'connected' ? openConnection(link.connection) : null
  useHostStore.setState({ link, client: null })
  if (!current || link.kind !== 'connected') return
  const { client } = current
  const { ownView, role = 'everything' } = link
  useHostStore.setState({ role, hasOwnView: ownView !== undefined })
  // Calls take effect in their order, so the first state is already that of this view.
  if (ownView) client.call('connection.ownView', { place: ownView.place }).catch(() => {})
  client
    .subscribe((state) => {
      const isRearranged = state.layout !== useHostStore.getState().state?.layout
      useHostStore.setState({ client, state })
      if (ownView && isRearranged) void bridge.keepView(placeOfView(state.layout))
    })
    .catch((error) => {
      // The bridge tells of a link that is lost.
      if (current?.client === client && error.code !== 'disconnected')
        followLink({ kind: 'failed', message: messageOf(error) })
    })
}

/** Calls the host, for a caller that shows a failure in its own way. */
export async function askHost<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
  if (!current) throw new Error('Reprise is not connected to its host.')
  return current.client.call(method, params)
}

/** Calls the host. A failure is shown to the user and comes back as null. */
export async function callHost<M extends Method>(
  method: M,
  params: Params<M>,
): Promise<Result<M> | null> {
  try {
    return await askHost(method, params)
  } catch (error) {
    showError(messageOf(error))
    return null
  }
}
