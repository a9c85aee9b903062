// A remote as a Machine. Most calls are passed on as they are; this file has those that need more.
import {
  type Answer,
  type CheckResult,
  type Params,
  type Result,
  rowOf,
} from '../../shared/protocol/methods'
import type { Pane, PaneId } from '../../shared/protocol/pane'
import { recogniseAgent, splitEnvironment } from '../agents/command-line'
import { within } from '../base/async'
import type { Placement } from '../machine/host/places'
import type { Machine, MachineMethod } from '../machine/machine'
import { labelled } from './incoming'
import type { Remote } from './remote'

/** A slow remote is reported as not checked, rather than holding up the others. */
const CHECK_LIMIT_MS = 20_000

type Special<M extends MachineMethod> = (remote: Remote, params: Params<M>) => Answer<M>

function passOn<M extends MachineMethod>(
  remote: Remote,
  method: M,
  params: Params<M>,
): Promise<Result<M>> {
  // The caller is a viewer here. A window on the remote itself has not asked for the pane.
  return remote.call(method, rowOf(method).opens ? { ...params, focus: false } : params)
}

/** By the time a remote answers, its events have brought the local copy of the pane up to date. */
async function copyOf(remote: Remote, answer: Promise<Pane>): Promise<Pane> {
  return remote.view((await answer).id)
}

/** Gives the pane its place here when the remote announces it. */
async function placed(
  remote: Remote,
  paneId: PaneId,
  placement: Placement,
  open: () => Promise<Pane>,
): Promise<Pane> {
  // Tried now, so that a split that is too deep is refused before there is a pane.
  remote.places.check(paneId, placement)
  remote.panes.placements.set(paneId, placement)
  try {
    return await copyOf(remote, open())
  } finally {
    remote.panes.placements.delete(paneId)
  }
}

/** The remote's own verdict on a pane, which comes from its disk, unless the link tells of worse. */
function checked(pane: Pane, answer: CheckResult | null): CheckResult['panes'][number] {
  const { id, host, title, agent, readiness } = pane
  const fresh = answer?.panes.find((one) => one.id === id)
  const warnings = [...new Set([...readiness.warnings, ...(fresh?.warnings ?? [])])]
  const seen = { id, host, title, agent, ...readiness, warnings }
  if (fresh && !fresh.ready && (readiness.ready || fresh.reason === 'unsaved'))
    return { ...seen, ready: false, reason: fresh.reason, message: fresh.message }
  if (answer || !readiness.ready) return seen
  const message = `${host} did not answer, so this pane was not checked.`
  return { ...seen, ready: false, reason: 'host-unreachable', message }
}

const PANES = {
  'pane.create': (remote, { split, workspaceId, ...request }) => {
    const command = request.argv && recogniseAgent(splitEnvironment(request.argv).argv, {})
    remote.requireAgent(request.agent ?? command?.agent.id ?? null)
    const cwd =
      request.cwd ??
      (split && remote.view(split.pane).cwd) ??
      remote.places.folderOfWorkspace(workspaceId) ??
      '~'
    return placed(remote, request.id, { split, workspaceId }, () =>
      passOn(remote, 'pane.create', { ...request, cwd }),
    )
  },
  'pane.fork': (remote, { pane, id, direction = 'row' }) => {
    remote.requireAgent(remote.view(pane).agent)
    return placed(remote, id, { split: { pane, direction } }, () =>
      passOn(remote, 'pane.fork', { pane, id }),
    )
  },
  'pane.rewind': async (remote, request) => {
    remote.requireAgent(remote.view(request.pane).agent)
    const { id, rewound } = await passOn(remote, 'pane.rewind', request)
    return { ...remote.view(id), rewound }
  },
  'handover.start': (remote, { split, workspaceId, ...request }) => {
    remote.requireAgent(request.agent)
    return placed(remote, request.id, { split, workspaceId }, () =>
      passOn(remote, 'handover.start', request),
    )
  },
  'standby.resume': async (remote, request) => {
    const { warnings, ...pane } = await passOn(remote, 'standby.resume', request)
    // This machine may still have a pane of that id, which gives way a moment later.
    return {
      ...(remote.panes.copies.has(pane.id) ? remote.view(pane.id) : { ...pane, host: remote.name }),
      warnings,
    }
  },
  'pane.close': (remote, { pane }) => remote.close(pane),
  'pane.reopen': (remote, { paneId = '' }) => remote.reopen(paneId),
  'pane.sleep': (remote, params) => copyOf(remote, remote.call('pane.sleep', params)),
  'pane.openShell': (remote, { pane }) => remote.openShell(pane),
  'pane.startFresh': (remote, params) => {
    remote.requireAgent(remote.view(params.pane).agent)
    return remote.call('pane.startFresh', params)
  },
  'pane.retry': async (remote, { pane, ...options }) => {
    const { reason } = remote.view(pane).restore
    // Either reason may be out of date, so a fresh handshake decides.
    if (reason === 'host-unreachable' || reason === 'host-too-old') remote.link.connect()
    await remote.untilConnected().catch(() => {})
    const { restore, offline } = remote.view(pane)
    // Reconnecting is all that was asked: a pane put to sleep should not wake by it.
    const isDone = offline || reason === 'host-unreachable' || restore.reason === 'host-too-old'
    if (!isDone) await remote.resume(pane, options)
    return remote.view(pane)
  },
  'restore.check': async (remote) => {
    const asked = remote.call('restore.check', {}).catch(() => null)
    const [answer] = await Promise.all([
      within(CHECK_LIMIT_MS, asked, null),
      within(CHECK_LIMIT_MS, Promise.allSettled([remote.refreshSetup()]), null),
    ])
    const panes = remote.panes.open().map(({ view }) => checked(remote.view(view.id), answer))
    const unsaved = remote.savingProblem()
    const own = answer?.problems ?? (answer && unsaved ? [unsaved] : [])
    const problems = own.map((problem) => `${remote.name}: ${problem}`)
    return { ready: problems.length === 0 && panes.every(({ ready }) => ready), panes, problems }
  },
} satisfies Specials

const HISTORY = {
  'history.list': (remote, request) => remote.listSessions(request),
  'history.resume': (remote, request) => {
    remote.requireAgent(request.session.agent)
    return copyOf(remote, passOn(remote, 'history.resume', request))
  },
  'history.rename': async (remote, request) => {
    const { session, warnings } = await remote.call('history.rename', request)
    return { session: labelled(remote.name, session), warnings }
  },
  'history.pin': async (remote, request) =>
    labelled(remote.name, await remote.call('history.pin', request)),
  'history.undelete': async (remote, request) =>
    labelled(remote.name, await remote.call('history.undelete', request)),
  'history.ask': (remote, request) => {
    remote.requireAgent(request.session.agent)
    // This machine's variables, and so its keys, stay here.
    return remote.call('history.ask', { ...request, env: undefined })
  },
  'adopt.list': async (remote) =>
    (await remote.call('adopt.list', {})).map((agent) => ({ ...agent, host: remote.name })),
  'adopt.move': (remote, request) => copyOf(remote, passOn(remote, 'adopt.move', request)),
} satisfies Specials

type Specials = { [M in MachineMethod]?: Special<M> }

const SPECIALS: Specials = {
  ...PANES,
  ...HISTORY,
  // A 0.1.0 host has only `folder.list`.
  'folder.resolve': async (remote, params) => (await remote.call('folder.list', params)).path,
  'host.setUp': (remote, change) => remote.refreshSetup(change),
  // An editor's window on another screen would be of no use, so there the editor gets a pane.
  'file.open': (remote, request) =>
    remote.call('file.open', {
      ...request,
      inPane: request.inPane || !remote.transport.sharesScreen,
    }),
  // A remote that is out of reach gets the colours when it returns.
  'terminal.setColours': (remote, colours) =>
    void remote.call('terminal.setColours', colours).catch(() => {}),
  // Unless the remote hears, the dismissed notice comes back with the remote's next notice.
  'notice.dismiss': (remote, { noticeId }) => {
    const prefix = `${remote.name}/`
    if (noticeId.startsWith(prefix))
      remote.call('notice.dismiss', { noticeId: noticeId.slice(prefix.length) }).catch(() => {})
  },
}

export function machineOf(remote: Remote): Machine {
  return {
    async call(method, params) {
      const special: Special<typeof method> | undefined = SPECIALS[method]
      const answer = special ? special(remote, params) : passOn(remote, method, params)
      return (await answer) as Result<typeof method>
    },
    attach: (paneId, send) => remote.attach(paneId, send),
  }
}
