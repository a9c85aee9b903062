// Sends each call to the host that it is about. Clients never tell local from remote; this does.

import * as z from 'zod'
import { HostError } from '../../shared/protocol/messages'
import type { CheckResult, Handlers, Params } from '../../shared/protocol/methods'
import type { Pane } from '../../shared/protocol/pane'
import { type HostState, LOCAL_HOST } from '../../shared/protocol/state'
import { recogniseAgent, splitEnvironment } from '../agents/command-line'
import { within } from '../base/async'
import { findPane } from '../machine/host/find-pane'
import type { StateFeed } from '../machine/host/state-feed'
import type { MachineMethod } from '../machine/local-machine'
import { focusPane, placeNewPane } from '../server/layout/layout'
import type { Remote } from './remote'
import { untilConnected } from './remote-methods'
import type { Remotes } from './remotes'

type MachineMethods = Handlers<MachineMethod>

const BY_PANE = [
  'pane.rename',
  'pane.send',
  'pane.read',
  'pane.history',
  'pane.keepSession',
  'pane.continue',
  'pane.runAgain',
  'pane.dismiss',
  'pane.seen',
  'file.upload',
  'file.locate',
] as const
const BY_HOST = [
  'agents.list',
  'hooks.status',
  'hooks.install',
  'hooks.remove',
  'folder.list',
] as const

/** A slow remote is reported as last seen, rather than holding up the others. */
const CHECK_LIMIT_MS = 20_000

function hostOfNewPane(state: HostState, request: Params<'pane.create'>): string {
  const { workspaces, activeWorkspaceId } = state.layout
  const implied = request.host || request.cwd ? null : activeWorkspaceId
  const workspace = workspaces.find(({ id }) => id === (request.workspaceId ?? implied))
  const host = request.split ? findPane(state, request.split.pane).host : workspace?.host
  if (host && request.host && host !== request.host) {
    throw new HostError('invalid', `That place is on ${host}, not on ${request.host}.`)
  }
  return host ?? request.host ?? LOCAL_HOST
}

async function createOn(
  remote: Remote,
  feed: StateFeed,
  request: Params<'pane.create'>,
): Promise<Pane> {
  const { id, name, agent, launcher, prompt, argv, size } = request
  const command = argv && recogniseAgent(splitEnvironment(argv).argv, {})
  remote.passGate(agent ?? command?.agent.id ?? null)
  const beside = request.split && findPane(feed.state, request.split.pane)
  const { workspaces, activeWorkspaceId } = feed.state.layout
  const workspace = workspaces.find(
    (one) => one.id === (request.workspaceId ?? activeWorkspaceId) && one.host === remote.name,
  )
  const wanted = request.cwd ?? beside?.cwd ?? workspace?.cwd ?? '~'

  const split = beside && request.split && { ...request.split, pane: beside.id }
  const workspaceId = request.workspaceId ?? (request.cwd ? undefined : workspace?.id)
  const create = (): Promise<Pane> =>
    remote.call('pane.create', { id, name, agent, launcher, prompt, argv, size, cwd: wanted })
  return placeOn(remote, feed, { id, split, workspaceId }, create)
}

async function placeOn(
  remote: Remote,
  feed: StateFeed,
  place: Parameters<typeof placeNewPane>[1],
  create: () => Promise<unknown>,
): Promise<Pane> {
  const { id } = place
  // Tried now, so that a split that is too deep is refused before there is a pane.
  placeNewPane(feed.state.layout, place, remote.name, '~')
  remote.panes.placements.set(id, (layout) =>
    focusPane(placeNewPane(layout, place, remote.name, remote.view(id).cwd), id),
  )
  try {
    await create()
  } finally {
    remote.panes.placements.delete(id)
  }
  return remote.view(id)
}

async function retryOn(
  remote: Remote,
  paneId: string,
  options: { cwd?: string; force?: boolean },
): Promise<Pane> {
  const { reason } = remote.view(paneId).restore
  // Both may be out of date, so a fresh handshake decides.
  if (reason === 'host-unreachable' || reason === 'host-too-old') remote.keeper.connect()
  await untilConnected(remote).catch(() => {})
  const { restore, offline } = remote.view(paneId)
  // Reconnecting is all that was asked: a pane put to sleep should not wake by it.
  const isDone = offline || reason === 'host-unreachable' || restore.reason === 'host-too-old'
  if (!isDone) await remote.resume(paneId, options)
  return remote.view(paneId)
}

async function checkOn(remote: Remote): Promise<CheckResult['panes']> {
  // The answer is not needed: the check refreshes each pane's readiness, which arrives as events.
  const refreshed = Promise.allSettled([remote.call('restore.check', {}), remote.refreshSetup()])
  await within(CHECK_LIMIT_MS, refreshed, null)
  return remote.panes.open().map(({ view }) => {
    const { id, host, title, agent, readiness } = remote.view(view.id)
    return { id, host, title, agent, ...readiness }
  })
}

export function routeMethods(
  local: MachineMethods,
  remotes: Remotes,
  feed: StateFeed,
): MachineMethods {
  const on = (host = LOCAL_HOST): Remote | null =>
    host === LOCAL_HOST ? null : remotes.named(host)
  const locate = (idOrName: string): { pane: string; remote: Remote | null } => {
    const { id, host } = findPane(feed.state, idOrName)
    return { pane: id, remote: on(host) }
  }
  // The table above pairs each name with its own parameters, which the type checker cannot follow.
  const send = (remote: Remote | null, method: MachineMethod, params: object): unknown =>
    remote ? remote.call(method, params as never) : local[method](params as never)
  const passedOn = Object.fromEntries([
    ...BY_PANE.map((method) => [
      method,
      (params: { pane: string }) => {
        const { pane, remote } = locate(params.pane)
        return send(remote, method, { ...params, pane })
      },
    ]),
    ...BY_HOST.map((method) => [
      method,
      ({ host, ...params }: { host?: string }) => send(on(host), method, params),
    ]),
  ]) as Handlers<(typeof BY_PANE)[number] | (typeof BY_HOST)[number]>

  return {
    ...passedOn,
    'host.setUp': ({ host, ...change }) =>
      on(host)?.refreshSetup(change) ?? local['host.setUp'](change),
    'file.open': async (params) => {
      const { pane, remote } = locate(params.pane)
      if (!remote) return local['file.open']({ ...params, pane })
      // A window on that machine would be of no use here. The command runs there, in a pane.
      return z
        .array(z.string())
        .min(1)
        .parse(await remote.call('file.open', { ...params, pane, inPane: true }))
    },
    'pane.get': ({ pane }) => findPane(feed.state, pane),
    'pane.create': (request) => {
      const remote = on(hostOfNewPane(feed.state, request))
      if (remote) return createOn(remote, feed, request)
      const { workspaces, activeWorkspaceId } = feed.state.layout
      const active = workspaces.find(
        ({ id, host }) => id === activeWorkspaceId && host === LOCAL_HOST,
      )
      const workspaceId = request.workspaceId ?? (request.cwd ? undefined : active?.id)
      return local['pane.create']({ ...request, workspaceId })
    },
    'pane.fork': ({ pane: idOrName, id, direction = 'row' }) => {
      const { pane, remote } = locate(idOrName)
      if (!remote) return local['pane.fork']({ pane, id, direction })
      remote.passGate(remote.view(pane).agent)
      return placeOn(remote, feed, { id, split: { pane, direction } }, () =>
        remote.call('pane.fork', { pane, id }),
      )
    },
    'pane.close': (params) => {
      const { pane, remote } = locate(params.pane)
      return remote ? remote.close(pane) : local['pane.close']({ pane })
    },
    'pane.reopen': async (params) => {
      const paneId = params.paneId ?? feed.state.closedPanes[0]?.id
      const remote = remotes
        .all()
        .find(({ panes }) => panes.closed().some(({ id }) => id === paneId))
      if (!remote || !paneId) return local['pane.reopen']({ paneId })
      // A close that the remote has not heard of is simply taken back.
      if (remote.hasHeardOfClose(paneId)) await remote.resume(paneId, {})
      remote.commit(focusPane(remote.panes.show(paneId, remotes.layout()), paneId))
      return remote.view(paneId)
    },
    'pane.retry': ({ pane: idOrName, ...options }) => {
      const { pane, remote } = locate(idOrName)
      return remote ? retryOn(remote, pane, options) : local['pane.retry']({ pane, ...options })
    },
    'pane.sleep': async (params) => {
      const { pane, remote } = locate(params.pane)
      await send(remote, 'pane.sleep', { pane })
      return findPane(feed.state, pane)
    },
    'pane.startFresh': (params) => {
      const { pane, remote } = locate(params.pane)
      remote?.passGate(remote.view(pane).agent)
      return send(remote, 'pane.startFresh', { pane })
    },
    'restore.check': async () => {
      const [here, ...elsewhere] = await Promise.all([
        local['restore.check']({}),
        ...remotes.all().map(checkOn),
      ])
      const panes = [...here.panes, ...elsewhere.flat()]
      return { ready: panes.every(({ ready }) => ready), panes }
    },
    'notice.dismiss': ({ noticeId }) => {
      const [host = '', id] = noticeId.split('/')
      // Or it would come back with the remote's next notice.
      if (id)
        remotes
          .named(host)
          .call('notice.dismiss', { noticeId: id })
          .catch(() => {})
      return local['notice.dismiss']({ noticeId })
    },
    'terminal.setColours': (colours) => {
      remotes.setColours(colours)
      return local['terminal.setColours'](colours)
    },
  }
}
