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
import { gatherFacts } from '../plan/facts'
import { holderInside, holderOutside } from '../plan/holders'
import type { AgentFacts } from '../plan/plan'
import type { History } from './history'
import { emptyOldTrash, keepCopy } from './keeper'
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
  const earlier = history.notes.about(session).findLast(({ renamed }) => renamed)?.renamed
  const over = [...(earlier?.over ?? []), session.title]
  history.notes.change(session, { renamed: { to: title, over } })
  const warnings: string[] = []
  const { descriptor, intent } = await factsOf(history, session)
  if (descriptor.history?.rename && !session.onlyKept) {
    try {
      await descriptor.history.rename(session, title, intent.invocation)
      history.notes.change(session, { renamed: { to: title, over: [] } })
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
    if (pinned) await history.changes.run(() => keepCopy(history, keyOf(session)))
  } catch (error) {
    throw new HostError(
      'failed',
      `It is not pinned, since no copy could be kept: ${messageOf(error)}`,
    )
  }
  for (const one of keysOf(session))
    history.notes.change(one, { pinned: pinned && one.id === session.id, deletedAt: null })
  return history.require(key)
}

async function removeEverywhere(
  history: History,
  session: SessionSummary,
  facts: AgentFacts,
): Promise<void> {
  const key = keyOf(session)
  const kept = keysOf(session).flatMap((one) => history.context.stores.kept.find(one) ?? [])
  await history.run('discard', 'trash', key)
  await history.run(
    'copy',
    'trash',
    key,
    session.title,
    session.onlyKept ? kept.at(-1)?.folder : undefined,
  )
  // First, so that a crash from here on cannot lead to the session being put back.
  for (const copy of kept) await history.run('discard', 'kept', copy)
  if (session.onlyKept) return
  try {
    await facts.descriptor.history?.remove(key, idsOf(session), facts.intent.invocation)
    for (const one of keysOf(session))
      if (await history.run('isInStore', one)) throw new Error(`it is still in ${session.store}.`)
  } catch (error) {
    // Some of its parts may have gone already.
    await history.run('putBack', 'trash', key)
    await history.run('discard', 'trash', key)
    if (kept.length > 0) await keepCopy(history, key)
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
    history.notes.change(session, {
      deletedAt: Math.max(Date.now(), Date.parse(session.updatedAt)),
    })
    await emptyOldTrash(history)
  }
  await withSessionLock(history, session, () => history.changes.run(remove))
}

export function undeleteSession(
  history: History,
  { id }: Params<'history.undelete'>,
): Promise<SessionSummary> {
  return history.changes.run(async () => {
    const deleted = history.trash.list().sort((a, b) => b.madeAt - a.madeAt)
    const named = deleted.filter((one) => one.id.startsWith(id) || one.title === id)
    const copy = named.find((one) => one.id === id) ?? (named.length === 1 ? named[0] : null)
    if (!copy) {
      const others = (named.length > 0 ? named : deleted)
        .slice(0, 10)
        .map((one) => `\n  ${one.id}  ${one.title}`)
      const what = named.length > 0 ? 'several sessions' : 'no session'
      const choices = others.length > 0 ? ` These can be brought back:${others.join('')}` : ''
      throw new HostError(
        'not-found',
        `"${id}" names ${what} deleted in the last ${TRASH_DAYS} days.${choices}`,
      )
    }
    const key = keyOf(copy)
    try {
      // One that is there again, as from a backup, may have gone further than the copy.
      const lookup = await findAgent(key.agent)?.findSession(
        key,
        await history.context.login.base(),
      )
      if (lookup?.kind !== 'found') await history.run('putBack', 'trash', key)
    } catch (error) {
      throw new HostError('failed', `Session ${key.id} could not be put back: ${messageOf(error)}`)
    }
    history.notes.change(key, { deletedAt: null })
    const session = await history.require(key)
    await history.run('discard', 'trash', key)
    return session
  })
}
