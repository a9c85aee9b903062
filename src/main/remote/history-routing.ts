// Sends History's calls to the host that has the session, once its handshake says that it can answer.

import {
  type HistoryAction,
  lacksCapability,
  type SessionKey,
  type SessionList,
  type SessionSummary,
} from '../../shared/protocol/history'
import {
  answerSchema,
  outsideAgentsSchema,
  pageSchema,
  renamedSchema,
  sessionListSchema,
  sessionSchema,
} from '../../shared/protocol/history-schemas'
import { HostError, messageOf } from '../../shared/protocol/messages'
import type { Handlers, Params } from '../../shared/protocol/methods'
import type { Pane } from '../../shared/protocol/pane'
import { paneSchema } from '../../shared/protocol/schemas'
import { LOCAL_HOST } from '../../shared/protocol/state'
import type { StateFeed } from '../machine/host/state-feed'
import type { HistoryMethod } from '../machine/methods/history-methods'
import { focusPane } from '../server/layout/layout'
import type { Remote } from './remote'
import type { Remotes } from './remotes'

function onHost(host: string, session: SessionSummary): SessionSummary {
  return { ...session, host, children: session.children.map((child) => onHost(host, child)) }
}

function requireAbility(
  remote: Remote,
  action: HistoryAction,
  agent: string | null = null,
): Remote {
  remote.passGate(agent)
  const refusal = lacksCapability(remote.name, remote.info?.capabilities ?? [], action)
  if (refusal) throw new HostError('failed', refusal)
  return remote
}

export function routeHistory(
  local: Handlers<HistoryMethod>,
  remotes: Remotes,
  feed: StateFeed,
): Handlers<HistoryMethod> {
  const on = (host: string | undefined, action: HistoryAction, agent?: string): Remote | null =>
    (host ?? LOCAL_HOST) === LOCAL_HOST
      ? null
      : requireAbility(remotes.named(host ?? ''), action, agent)

  const listOn = async (
    remote: Remote,
    request: Params<'history.list'>,
  ): Promise<SessionList | null> => {
    const { name } = remote
    try {
      requireAbility(remote, request.query ? 'search' : 'read')
      const answer = sessionListSchema.nullable().parse(await remote.call('history.list', request))
      const list = answer && {
        ...answer,
        sessions: answer.sessions.map((one) => onHost(name, one)),
      }
      remotes.lastLists.remember(name, request, list)
      return list
    } catch (error) {
      if (remote.takesKeys()) throw error
      const list = remotes.lastLists.stale(name, request, messageOf(error))
      return list.digest === request.unless ? null : list
    }
  }

  /** Machines that share a home folder share its sessions, and cannot see each other's processes. */
  const refuseIfOpenElsewhere = (host = LOCAL_HOST, { agent, id }: SessionKey): void => {
    const pane = Object.values(feed.state.panes).find(
      (one) =>
        one.host !== host && one.agent === agent && one.sessionId === id && one.status !== 'asleep',
    )
    if (!pane) return
    const where = `the pane "${pane.title}" (${pane.id}) on ${pane.host}`
    throw new HostError('failed', `Session ${id} is open in ${where}. Quit it there first.`)
  }

  /** The remote's events have put the pane into the layout by the time that it answers. */
  const goTo = (remote: Remote, answer: unknown): Pane => {
    const { id } = paneSchema.parse(answer)
    remote.commit(focusPane(remotes.layout(), id))
    return remote.view(id)
  }

  return {
    'history.list': ({ host = LOCAL_HOST, ...request }) =>
      host === LOCAL_HOST ? local['history.list'](request) : listOn(remotes.named(host), request),
    'history.read': async ({ host, ...request }) => {
      const remote = on(host, 'read')
      return remote
        ? pageSchema.parse(await remote.call('history.read', request))
        : local['history.read'](request)
    },
    'history.resume': async ({ host, ...request }) => {
      const remote = on(host, 'resume', request.session.agent)
      refuseIfOpenElsewhere(host, request.session)
      return remote
        ? goTo(remote, await remote.call('history.resume', request))
        : local['history.resume'](request)
    },
    'history.rename': async ({ host, ...request }) => {
      const remote = on(host, 'rename')
      if (!remote) return local['history.rename'](request)
      const { session, warnings } = renamedSchema.parse(
        await remote.call('history.rename', request),
      )
      return { session: onHost(remote.name, session), warnings }
    },
    'history.pin': async ({ host, ...request }) => {
      const remote = on(host, 'pin')
      if (!remote) return local['history.pin'](request)
      return onHost(remote.name, sessionSchema.parse(await remote.call('history.pin', request)))
    },
    'history.delete': async ({ host, ...request }) => {
      const remote = on(host, 'delete')
      refuseIfOpenElsewhere(host, request.session)
      await (remote ? remote.call('history.delete', request) : local['history.delete'](request))
    },
    'history.undelete': async ({ host, ...request }) => {
      const remote = on(host, 'delete')
      if (!remote) return local['history.undelete'](request)
      return onHost(
        remote.name,
        sessionSchema.parse(await remote.call('history.undelete', request)),
      )
    },
    'history.ask': async ({ host, ...request }) => {
      const remote = on(host, 'ask', request.session.agent)
      refuseIfOpenElsewhere(host, request.session)
      if (!remote) return local['history.ask'](request)
      // This machine's variables, and so its keys, stay here.
      return answerSchema.parse(await remote.call('history.ask', { ...request, env: undefined }))
    },
    'history.cancel': async ({ host, ...request }) => {
      await (on(host, 'ask')?.call('history.cancel', request) ?? local['history.cancel'](request))
    },
    'adopt.list': async ({ host }) => {
      const remote = on(host, 'adopt')
      if (!remote) return local['adopt.list']({})
      const agents = outsideAgentsSchema.parse(await remote.call('adopt.list', {}))
      return agents.map((one) => ({ ...one, host: remote.name }))
    },
    'adopt.move': async ({ host, ...request }) => {
      const remote = on(host, 'adopt')
      return remote
        ? goTo(remote, await remote.call('adopt.move', request))
        : local['adopt.move'](request)
    },
  }
}
