// Rename, pin, delete and undo. Each change to an agent's store is read back before it is believed.
import { homedir } from 'node:os'
import {
  idsOf,
  keyOf,
  type SessionKey,
  type SessionSummary,
  TRASH_DAYS,
} from '../../../shared/protocol/history'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import type { Params, Result } from '../../../shared/protocol/methods'
import { agentName } from '../../agents/lookup'
import { cleanTitle } from '../../base/titles'
import type { SessionCopy } from '../agent-stores/copy-files'
import type { Trash } from '../agent-stores/trash'
import type { Presence } from '../agent-stores/trash-files'
import { gatherFacts } from '../plan/facts'
import { holderInside, holderOutside } from '../plan/holders'
import type { AgentFacts } from '../plan/plan'
import { emptyOldTrash, keepCopy } from './copy-chores'
import type { History } from './history'
import { type NamedSession, recordOfSession, withSessionLock } from './session-record'

/** The agent's commands do not need the session's folder, which may be gone. */
async function factsOf(history: History, session: NamedSession): Promise<AgentFacts> {
  const record = await recordOfSession(history, session, homedir())
  const options = { anyFolder: true, forecast: true }
  const { agent, badDefinition } = await gatherFacts(history.context, record, options)
  if (agent) return agent
  const unknown = `This version of Reprise does not know "${record.launch?.agent}".`
  throw new HostError('failed', badDefinition ?? unknown)
}

/** Also asks about a session that could not be resumed, since an agent may still have that open. */
async function holderOf(
  history: History,
  key: SessionKey,
  facts: AgentFacts,
): Promise<string | null> {
  const { panes, stores } = history.context
  const asked = { ...facts, session: facts.session ?? key }
  return holderInside(panes, asked) ?? holderOutside(stores, panes, asked)
}

function keysOf(session: SessionSummary): SessionKey[] {
  return idsOf(session).map((id) => ({ ...keyOf(session), id }))
}

/** Throws unless the disk then holds the title, in the agent's store and in any kept copy. */
async function renameInAgent(
  history: History,
  session: SessionSummary,
  title: string,
  { descriptor, intent: { invocation } }: AgentFacts,
): Promise<void> {
  const { stores } = history.context
  const key = keyOf(session)
  await stores.renameSession(session, title, invocation)
  await stores.kept.sync(key)
  const lookup = await stores.findSessionOrThrow(descriptor, key, invocation.env)
  if (lookup.kind === 'found' && cleanTitle(lookup.title) !== cleanTitle(title))
    throw new Error('its store does not show the new title.')
  if (await stores.kept.find(key)) await keepCopy(history.context, key)
}

export async function renameSession(
  history: History,
  { session: key, title }: Params<'history.rename'>,
): Promise<Result<'history.rename'>> {
  const session = await history.require(key, 'rename')
  const facts = await factsOf(history, session)
  const earlier = (await history.notesAbout(session)).findLast(({ renamed }) => renamed)?.renamed
  const over = [...(earlier?.over ?? []), session.title]
  await history.note(session, { renamed: { to: title, over } })
  const warnings: string[] = []
  const { descriptor } = facts
  if (descriptor.history?.rename && !session.onlyKept) {
    try {
      await history.inTurn(session, () => renameInAgent(history, session, title, facts))
      await history.note(session, { renamed: { to: title, over: [] } })
    } catch (error) {
      warnings.push(`It is renamed in Reprise, but not in ${descriptor.name}: ${messageOf(error)}`)
    }
  }
  return { session: await history.require(key), warnings }
}

/** A session that its agent would not resume is copied as it is, but never over an earlier copy. */
async function keepForPin({ context }: History, session: SessionSummary): Promise<void> {
  const { kept } = context.stores
  if (session.onlyKept || (await keepCopy(context, session)) || (await kept.find(session))) return
  await kept.make(session, session.title)
}

export async function pinSession(
  history: History,
  { session: key, pinned }: Params<'history.pin'>,
): Promise<SessionSummary> {
  const session = await history.require(key, 'pin')
  try {
    if (pinned) await history.inTurn(session, () => keepForPin(history, session))
  } catch (error) {
    throw new HostError(
      'failed',
      `It is not pinned, since no copy could be kept: ${messageOf(error)}`,
    )
  }
  for (const one of keysOf(session))
    await history.note(one, { pinned: pinned && one.id === session.id, deletedAt: null })
  return history.require(key)
}

async function removeEverywhere(
  history: History,
  session: SessionSummary,
  facts: AgentFacts,
): Promise<void> {
  const { stores } = history.context
  const key = keyOf(session)
  const { title, onlyKept, children } = session
  const childIds = children.map(({ id }) => id)
  await stores.trash.fill(key, { title, onlyKept, ids: idsOf(session), childIds })
  if (onlyKept) return
  try {
    await stores.removeSession(key, idsOf(session), facts.intent.invocation)
    for (const one of keysOf(session))
      if (await history.isInStore(one)) throw new Error(`it is still in ${session.store}.`)
  } catch (error) {
    // Some of the session's parts may have gone already, so all are put back.
    await stores.trash.putBack(key, { isInStore: false, holder: null }).catch((cause: unknown) => {
      const parts = `Parts of it may have gone, and "reprise sessions undelete" is needed`
      throw new Error(`${messageOf(error)} ${parts}: ${messageOf(cause)}`)
    })
    throw error
  }
}

export async function deleteSession(
  history: History,
  { session: key }: Params<'history.delete'>,
): Promise<void> {
  const session = await history.require(key, 'delete')
  const which = `${agentName(session.agent)} session ${session.id}`
  const remove = async (): Promise<void> => {
    const facts = await factsOf(history, session)
    const holder = await holderOf(history, keyOf(session), facts)
    if (holder) throw new HostError('failed', `${which} is open in ${holder}. Quit it there first.`)
    try {
      await removeEverywhere(history, session, facts)
    } catch (error) {
      throw new HostError('failed', `${which} was not deleted: ${messageOf(error)}`)
    }
    await history.note(session, {
      deletedAt: Math.max(Date.now(), Date.parse(session.updatedAt)),
    })
    await emptyOldTrash(history.context.stores.trash)
  }
  await withSessionLock(history.context, session, () => history.inTurn(session, remove))
}

/** @param named an id, the start of an id, or a title */
function findDeleted(trash: Trash, named: string): SessionCopy {
  const matches = trash.named(named)
  const copy = matches.find((one) => one.id === named) ?? (matches.length === 1 && matches[0])
  if (copy) return copy
  const others = (matches.length > 0 ? matches : trash.list().sort((a, b) => b.madeAt - a.madeAt))
    .slice(0, 10)
    .map((one) => `\n  ${one.id}  ${one.title}`)
  const what = matches.length > 0 ? 'several sessions' : 'no session'
  const choices = others.length > 0 ? ` These can be brought back:${others.join('')}` : ''
  throw new HostError(
    'not-found',
    `"${named}" names ${what} deleted in the last ${TRASH_DAYS} days.${choices}`,
  )
}

/** A session that is in its store again, as from a backup, may be open, and is no longer listed. */
async function presenceOf(history: History, copy: SessionCopy): Promise<Presence> {
  const key = keyOf(copy)
  if (!(await history.isInStore(key))) return { isInStore: false, holder: null }
  const facts = await factsOf(history, { ...key, title: copy.title ?? '', earlierIds: [] })
  return { isInStore: true, holder: await holderOf(history, key, facts) }
}

export async function undeleteSession(
  history: History,
  { id }: Params<'history.undelete'>,
): Promise<SessionSummary> {
  const { trash } = history.context.stores
  const copy = findDeleted(trash, id)
  const key = keyOf(copy)
  return history.inTurn(key, async () => {
    try {
      const presence = await presenceOf(history, copy)
      // First, so that no failure can leave a session that is back in its store, and hidden.
      await history.note(key, { deletedAt: null })
      await trash.putBack(key, presence)
    } catch (error) {
      throw new HostError('failed', `Session ${key.id} could not be put back: ${messageOf(error)}`)
    }
    return history.require(key)
  })
}
