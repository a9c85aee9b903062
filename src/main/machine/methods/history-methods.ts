// The calls about this machine's past conversations.
import type { Handlers, Method } from '../../../shared/protocol/methods'
import { LOCAL_HOST } from '../../../shared/protocol/state'
import type { HostContext } from '../context'
import type { Asks } from '../history/ask'
import { deleteSession, pinSession, renameSession, undeleteSession } from '../history/edits'
import type { History } from '../history/history'
import { findOutsideAgents } from '../history/outside-agents'
import { viewOf } from '../pane/view'
import type { Services } from '../services'
import { adoptAgent, resumeSession } from './into-panes'

export type HistoryMethod = Extract<Method, `${'history' | 'adopt'}.${string}`>

/** Those that make no pane, and so work with no host. */
export type PanelessMethod = Exclude<HistoryMethod, 'history.resume' | 'adopt.move'>

export function panelessMethods(history: History, asks: Asks): Handlers<PanelessMethod> {
  return {
    'history.list': (request) => history.list(request),
    'history.read': (request) => history.read(request),
    'history.rename': (request) => renameSession(history, request),
    'history.pin': (request) => pinSession(history, request),
    'history.delete': (request) => deleteSession(history, request),
    'history.undelete': (request) => undeleteSession(history, request),
    'history.ask': (request) => asks.ask(request),
    'history.cancel': ({ askId }) => asks.cancel(askId),
    'adopt.list': async () => (await findOutsideAgents(history.context)).map(({ shown }) => shown),
  }
}

export function historyMethods(host: HostContext, services: Services): Handlers<HistoryMethod> {
  return {
    ...panelessMethods(services.history, services.asks),
    'history.rename': async (request) => {
      const renamed = await renameSession(services.history, request)
      // A pane takes its title from the agent's store.
      await services.upkeep.forecastAll()
      return renamed
    },
    'history.resume': async (request) =>
      viewOf(await resumeSession(host, services, request), LOCAL_HOST),
    'adopt.move': async (request) => viewOf(await adoptAgent(host, services, request), LOCAL_HOST),
  }
}
