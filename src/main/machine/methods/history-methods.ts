// The calls about this machine's past conversations.

import type { Handlers, Method } from '../../../shared/protocol/methods'
import type { Asks } from '../history/ask'
import { deleteSession, pinSession, renameSession, undeleteSession } from '../history/edits'
import type { History } from '../history/history'
import { findOutsideAgents } from '../history/outside-agents'
import type { PaneSet } from '../pane/pane-set'
import { adoptAgent, resumeSession } from './into-panes'

type HistoryMethod = Extract<Method, `${'history' | 'adopt'}.${string}`>

/** The calls that make no pane, and so work with no host. */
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

/** @param rereadTitles has each pane look up its session again */
export function historyMethods(
  history: History,
  asks: Asks,
  panes: PaneSet,
  rereadTitles: () => Promise<void>,
): Handlers<HistoryMethod> {
  return {
    ...panelessMethods(history, asks),
    'history.rename': async (request) => {
      const renamed = await renameSession(history, request)
      // A pane takes its title from the agent's store.
      await rereadTitles()
      return renamed
    },
    'history.resume': async (request) => (await resumeSession(history, panes, request)).view,
    'adopt.move': async (request) => (await adoptAgent(history, panes, request)).view,
  }
}
