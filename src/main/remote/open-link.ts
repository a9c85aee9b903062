// Signs in, installs what is missing and reaches the remote's host, all over one ssh connection.
import { messageOf } from '../../shared/protocol/messages'
import { streamChannel } from '../base/transport/stream-channel'
import { SSH_SHARES_CONNECTIONS } from '../platform/ssh'
import { installAndAttach } from './install/install'
import { type Link, LinkError, type LinkRequest } from './link-contract'
import { cancelled, startConnection } from './ssh/connection'
import { lastWords } from './ssh/failures'

const SIGNING_IN = { label: 'Signing in', fraction: null }

/** What is not a LinkError is a fault on this machine, which trying again would not mend. */
function asLinkError(error: unknown): LinkError {
  return error instanceof LinkError ? error : new LinkError('lasting', messageOf(error))
}

/** Rejects with a LinkError, and only once its ssh has ended. */
export async function openLink(
  request: LinkRequest,
  canShare: boolean = SSH_SHARES_CONNECTIONS,
): Promise<Link> {
  if (request.signal.aborted) throw cancelled()
  request.progress(SIGNING_IN)
  const { session, released, forward } = await startConnection(request, canShare).catch(
    (error: unknown) => Promise.reject(asLinkError(error)),
  )
  const cancel = (): void => session.abandon(cancelled())
  request.signal.addEventListener('abort', cancel)
  void released.then(() => request.signal.removeEventListener('abort', cancel))
  if (request.signal.aborted) cancel()
  try {
    await session.signIn((words) => request.progress({ ...SIGNING_IN, waiting: { words } }))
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
    forward,
  }
}
