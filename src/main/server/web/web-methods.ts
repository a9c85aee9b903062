// The `web` calls. One that names a remote is passed on, and that host then serves its own panes.
import type { Answer, Params } from '../../../shared/protocol/methods'
import { LOCAL_HOST } from '../../../shared/protocol/state'
import type { WEB_METHODS } from '../../../shared/protocol/web-methods'
import type { Remotes } from '../../remote/remotes'
import type { HostHandlers } from '../caller'
import type { WebAccess } from './web-access'

type WebMethod = keyof typeof WEB_METHODS

export function webMethods(
  web: WebAccess,
  remotes: Pick<Remotes, 'named'>,
): HostHandlers<WebMethod> {
  const onNamedHost =
    <M extends WebMethod>(method: M, here: (params: Params<M>) => Answer<M>) =>
    (given: Params<M>): Answer<M> => {
      const { host = LOCAL_HOST } = given
      const params = { ...given, host: undefined }
      return host === LOCAL_HOST ? here(params) : remotes.named(host).call(method, params)
    }
  return {
    'web.start': onNamedHost('web.start', (options) => web.start(options)),
    'web.stop': onNamedHost('web.stop', () => web.stop()),
    'web.status': onNamedHost('web.status', () => web.status()),
    'web.pair': onNamedHost('web.pair', (offer) => web.pair(offer)),
    'web.revoke': onNamedHost('web.revoke', ({ device }) => web.revoke(device)),
  }
}
