import type { Answer, Call, Method, MethodOn, Params } from '../../shared/protocol/methods'
import type { Role } from '../../shared/protocol/roles'
import type { View } from './layout/shared-layout'

/** Every method that a connection does not answer itself. */
export type RoutedMethod = Exclude<Method, MethodOn<'connection'>>

/** The client that a call came from. */
export interface Caller {
  role: Role
  view: View
}

/** Handlers of methods that run on this host. `call` makes further calls for the same client. */
export type HostHandlers<Names extends Method> = {
  [M in Names]: (params: Params<M>, caller: Caller & { call: Call<RoutedMethod> }) => Answer<M>
}
