// Reaches a remote's shell, installs what is missing and attaches to its host, over one connection.
import { messageOf } from '../../shared/protocol/messages'
import { streamChannel } from '../base/transport/stream-channel'
import { installAndAttach } from './install/install'
import { type Link, LinkError, type LinkRequest } from './link-contract'
import { cancelled, type Transport } from './transport'
import { transportFor } from './transports'

/** What is not a LinkError is a fault on this machine, which trying again would not mend. */
function asLinkError(error: unknown): LinkError {
  return error instanceof LinkError ? error : new LinkError('lasting', messageOf(error))
}

/** Rejects with a LinkError, and only once its process has ended. */
export async function openLink(
  request: LinkRequest,
  transport: Transport = transportFor(request.destination),
): Promise<Link> {
  if (request.signal.aborted) throw cancelled()
  request.progress({ label: transport.openingLabel, fraction: null })
  const { session, reachShell, released, lastWords, localPortFor, forward } = await transport
    .connect(request)
    .catch((error: unknown) => Promise.reject(asLinkError(error)))
  const cancel = (): void => session.abandon(cancelled())
  request.signal.addEventListener('abort', cancel)
  void released.then(() => request.signal.removeEventListener('abort', cancel))
  if (request.signal.aborted) cancel()
  try {
    await reachShell()
    await installAndAttach(session, request)
  } catch (error) {
    const failure = asLinkError(error)
    session.abandon(failure)
    await released
    throw failure
  }
  const stream = session.intoStream()
  return {
    channel: { ...streamChannel(stream), close: () => void stream.destroy() },
    ended: released.then(() => session.exited).then(lastWords),
    lastHeardAt: () => session.lastHeardAt,
    localPortFor,
    forward,
  }
}
