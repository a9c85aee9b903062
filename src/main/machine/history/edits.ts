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
import { agentName, findAgent } from '../../agents/lookup'
import type { SessionCopies } from '../agent-stores/copies'
import type { SessionCopy } from '../agent-stores/copy-files'
import { gatherFacts } from '../plan/facts'
import { holderInside, holderOutside } from '../plan/holders'
import type { AgentFacts } from '../plan/plan'
import { emptyOldTrash, keepCopy } from './copy-chores'
import type { History } from './history'
import { recordOfSession, withSessionLock } from './session-record'

/** The agent's commands do not need the session's folder, which may be gone. */
async function factsOf(history: History, session: SessionSummary): Promise<AgentFacts> {
  const record = await recordOfSession(history, session, homedir())
  const { agent } = await gatherFacts(history.context, record, { anyFolder: true })
  if (agent) return agent
  throw new HostError('failed', `This version of Reprise does not know "${session.agent}".`)
}

function keysOf(session: SessionSummary): SessionKey[] {
  return idsOf(session).map((id) => ({ ...keyOf(session), id }))
}

export async function renameSession(
  history: History,
  { session: key, title }: Params<'history.rename'>,
): Promise<Result<'history.rename'>> {
  const session = await history.require(key, 'rename')
  const earlier = (await history.notesAbout(session)).findLast(({ renamed }) => renamed)?.renamed
  const over = [...(earlier?.over ?? []), session.title]
  await history.note(session, { renamed: { to: title, over } })
  const warnings: string[] = []
  const { descriptor, intent } = await factsOf(history, session)
  if (descriptor.history?.rename && !session.onlyKept) {
    try {
      await history.context.stores.renameSession(session, title, intent.invocation)
      await history.note(session, { renamed: { to: title, over: [] } })
    } catch (error) {
      warnings.push(`It is renamed in Reprise, but not in ${descriptor.name}: ${messageOf(error)}`)
    }
  }
  return { session: await history.require(key), warnings }
}

export async function pinSession(
  history: History,
  { session: key, pinned }: Params<'history.pin'>,
): Promise<SessionSummary> {
  const session = await history.require(key, 'pin')
  try {
    if (pinned) await history.inTurn(session, () => keepCopy(history.context, session))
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
  const { kept, trash } = stores
  const key = keyOf(session)
  const found = await Promise.all(keysOf(session).map((one) => kept.find(one)))
  const copies = found.filter((copy) => copy !== null)
  await trash.clear(key)
  await trash.make(key, session.title, session.onlyKept ? copies.at(-1)?.folder : undefined)
  // Kept copies go first, so that a crash from here on cannot lead to the session being put back.
  for (const copy of copies) await kept.discard(copy)
  if (session.onlyKept) return
  try {
    await stores.removeSession(key, idsOf(session), facts.intent.invocation)
    for (const one of keysOf(session))
      if (await history.isInStore(one)) throw new Error(`it is still in ${session.store}.`)
  } catch (error) {
    // Some of the session's parts may have gone already.
    await trash.putBack(key)
    await trash.clear(key)
    if (copies.length > 0) await keepCopy(history.context, key)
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
    const { panes } = history.context
    const holder =
      holderInside(panes, facts) ?? (await holderOutside(history.context.stores, panes, facts))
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
function findDeleted(trash: SessionCopies, named: string): SessionCopy {
  const deleted = trash.list().sort((a, b) => b.madeAt - a.madeAt)
  const matches = deleted.filter((one) => one.id.startsWith(named) || one.title === named)
  const copy = matches.find((one) => one.id === named) ?? (matches.length === 1 && matches[0])
  if (copy) return copy
  const others = (matches.length > 0 ? matches : deleted)
    .slice(0, 10)
    .map((one) => `\n  ${one.id}  ${one.title}`)
  const what = matches.length > 0 ? 'several sessions' : 'no session'
  const choices = others.length > 0 ? ` These can be brought back:${others.join('')}` : ''
  throw new HostError(
    'not-found',
    `"${named}" names ${what} deleted in the last ${TRASH_DAYS} days.${choices}`,
  )
}

export async function undeleteSession(
  history: History,
  { id }: Params<'history.undelete'>,
): Promise<SessionSummary> {
  const { stores, login } = history.context
  const copy = findDeleted(stores.trash, id)
  const key = keyOf(copy)
  return history.inTurn(key, async () => {
    try {
      // A session that is in its store again, as from a backup, may have gone further than the copy.
      const agent = findAgent(key.agent)
      const lookup = agent && (await stores.findSessionOrThrow(agent, key, await login.base()))
      if (lookup?.kind !== 'found') await stores.trash.putBack(key)
    } catch (error) {
      throw new HostError('failed', `Session ${key.id} could not be put back: ${messageOf(error)}`)
    }
    await history.note(key, { deletedAt: null })
    const session = await history.require(key)
    await stores.trash.discard(copy)
    return session
  })
}
