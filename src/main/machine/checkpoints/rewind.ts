// Goes back to a turn, and destroys nothing: a new worktree, a copy of the conversation, and a new pane.
import { existsSync } from 'node:fs'
import { join, normalize, relative } from 'node:path'
import { nameSkipped } from '../../../shared/protocol/git'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import type { Params, Result } from '../../../shared/protocol/methods'
import { agentName, findAgent } from '../../agents/lookup'
import { canonical } from '../../platform/paths'
import type { AgentStores } from '../agent-stores/agent-stores'
import { openCheckpoint } from '../git/checkpoint-worktree'
import { listCheckpoints } from '../git/checkpoints'
import type { Checkout } from '../git/git'
import type { Repositories } from '../git/repositories'
import type { StateFeed } from '../host/state-feed'
import { movedLaunch } from '../launch/moved-launch'
import type { LivePane } from '../pane/live-pane'
import type { PaneSet } from '../pane/pane-set'
import { folderOf } from '../store/record-labels'
import { newPaneRecord, type Session } from '../store/records'
import type { Store } from '../store/store'
import type { StoredTurn } from '../store/turns'
import { checkpointAfter, NO_CHECKPOINT } from './timeline'
import type { TurnCheckpoints } from './turn-checkpoints'

/** An agent can date a prompt this long before the host hears of it. */
const HOOK_DELAY_MS = 5000

export interface RewindNeeds {
  panes: PaneSet
  repositories: Repositories
  stores: AgentStores
  checkpoints: TurnCheckpoints
  store: Pick<Store, 'sessionHistory'>
  feed: Pick<StateFeed, 'notify' | 'withdraw'>
}

/** @returns the copy, or why the conversation stays behind */
async function copyConversation(
  { stores, store }: RewindNeeds,
  { id, record, state }: LivePane,
  turn: StoredTurn,
  folders: { from: string; to: string; cwd: string },
): Promise<Session | string> {
  const { launch, session } = record
  const agent = launch && findAgent(launch.agent)
  if (!agent) return 'That pane has no agent now.'
  if (!agent.copyUpTo) return `Reprise cannot copy a part of ${agent.name}'s conversation.`
  const earlier = store.sessionHistory(id).findLast(({ sessionId }) => sessionId === turn.sessionId)
  if (earlier && earlier.agent !== agent.id) return `That turn was ${agentName(earlier.agent)}'s.`
  const place = earlier?.store ?? session?.store
  if (!place) return `${agent.name} has not said where it keeps that conversation.`

  const index = state.turns.findIndex(({ number }) => number === turn.number)
  const [previous, next] = [state.turns[index - 1], state.turns[index + 1]]
  const lastTurn = {
    prompt: turn.prompt,
    endedAt: turn.endedAt ?? turn.startedAt,
    notBefore: (previous ?? turn).startedAt - HOOK_DELAY_MS,
    isNextUnprompted: next?.prompt === null,
  }
  const note =
    `This conversation now goes on in ${folders.to}, a copy of ${folders.from} as it was at this point. ` +
    'Read and change files only in the new folder, also where earlier messages name the old one.'
  const request = {
    session: { id: turn.sessionId, store: place },
    lastTurn,
    cwd: folders.cwd,
    note,
  }
  try {
    const copy = await stores.copyUpTo(agent, request)
    if (!copy) return `${agent.name}'s store no longer has that turn.`
    const bypassesPermissions = session?.bypassesPermissions ?? null
    return {
      id: copy,
      store: place,
      hadTurn: true,
      title: session?.title ?? null,
      bypassesPermissions,
    }
  } catch (error) {
    return `The conversation could not be copied: ${messageOf(error)}`
  }
}

/** Runs the set-up command only if the user has approved it before. @returns what they should know */
async function setUp(
  { repositories, feed }: RewindNeeds,
  source: Checkout,
  opened: Checkout,
): Promise<string[]> {
  const id = `set-up-${opened.root}`
  try {
    const planned = repositories.setUps.of(source)
    if (!planned) return []
    if (!planned.approved)
      return ["The repository's set-up command was not run, since you have not approved it."]
    feed.notify({
      id,
      level: 'info',
      message: `Setting up ${opened.branch}: ${planned.command}`,
      dismissable: false,
    })
    await repositories.setUps.run(source, undefined, opened.root)
    return []
  } catch (error) {
    return [messageOf(error)]
  } finally {
    feed.withdraw(id)
  }
}

export async function rewind(
  needs: RewindNeeds,
  request: Params<'pane.rewind'>,
): Promise<Result<'pane.rewind'>> {
  const { panes, repositories, checkpoints } = needs
  const pane = panes.find(request.pane)
  const { record } = pane
  if (panes.get(request.id))
    throw new HostError('invalid', `A pane already has the id "${request.id}".`)
  const turn = pane.state.turns.find(
    ({ number, endedAt }) => number === request.turn && endedAt !== null,
  )
  if (!turn)
    throw new HostError('not-found', `That pane has no turn ${request.turn} that has ended.`)
  const source = await repositories.require(folderOf(record))
  const checkpoint = checkpointAfter(await listCheckpoints(source.git, pane.id), turn)
  if (!checkpoint) {
    const why = checkpoints.problemOf(pane, turn.number) ?? NO_CHECKPOINT
    throw new HostError('not-found', `Turn ${turn.number} has no checkpoint. ${why}`)
  }

  panes.refuseWhileStopping()
  const name = `${source.branch ?? 'rewind'}-turn-${turn.number}`
  const opened = await repositories.change(source.root, (checkout) =>
    openCheckpoint(checkout, checkpoint, name),
  )
  const roots = { from: normalize(source.root), to: normalize(opened.root) }
  const inside = join(roots.to, relative(roots.from, canonical(folderOf(record))))
  const cwd = existsSync(inside) ? inside : roots.to
  const copy = await copyConversation(needs, pane, turn, { ...roots, cwd })
  const hasConversation = typeof copy !== 'string'
  const warnings = [
    ...(hasConversation
      ? []
      : [`Only the files went back, and this is a new conversation. ${copy}`]),
    ...(checkpoint.skipped.length > 0
      ? [`The checkpoint left out ${nameSkipped(checkpoint.skipped)}.`]
      : []),
    ...(await setUp(needs, source, opened)),
  ]

  const session = hasConversation ? copy : null
  const added = panes.add(
    newPaneRecord({
      ...{ id: request.id, cwd, size: record.size, session },
      launch: record.launch && movedLaunch(record.launch, roots, cwd),
      ...(warnings.length > 0 && {
        doubt: { message: warnings.join(' '), sessionId: session?.id ?? null },
      }),
    }),
    {},
  )
  await added.run({ kind: 'retry' })
  return { ...added.view, rewound: { branch: opened.branch ?? name, hasConversation, warnings } }
}
