// The record that a past session would have in a pane, so that it goes through the same plan.

import { createHash } from 'node:crypto'
import { join } from 'node:path'
import type { SessionKey, SessionSummary } from '../../../shared/protocol/history'
import { HostError } from '../../../shared/protocol/messages'
import { recogniseAgent, splitEnvironment } from '../../agents/command-line'
import { requireAgent } from '../../agents/lookup'
import { makeRuntimeFolder } from '../../platform/paths'
import { applyDifference } from '../environment/variables'
import { commandInSettings } from '../launch/intent'
import { recordLaunch } from '../launch/launch-record'
import type { FactSources } from '../plan/sources'
import { requireUsable } from '../settings/unusable-entries'
import { tryLock } from '../store/lock'
import { type Launch, newPaneRecord, type PaneRecord } from '../store/records'
import { literalKey } from '../store/session-keys'
import type { History, HistoryContext } from './history'

export type NamedSession = SessionKey & Pick<SessionSummary, 'title' | 'earlierIds'>

export async function launchFromSettings(
  context: Pick<FactSources, 'login' | 'settings'>,
  agentId: string,
  cwd: string,
): Promise<Launch> {
  const settings = context.settings()
  requireUsable(settings, agentId)
  const agent = requireAgent(agentId)
  const fromSettings = commandInSettings(agent, settings)
  const { env, argv } = splitEnvironment(fromSettings)
  const login = await context.login.base()
  // The plan refuses a wrapper that is not known.
  const unknown = { agent, program: argv.slice(0, 1), args: argv.slice(1), wrapped: false }
  const command = recogniseAgent(argv, settings.wrappers) ?? unknown
  const actual = applyDifference(login, env)
  return recordLaunch({ command, origin: 'host', cwd, actual, login, given: login, fromSettings })
}

/** The record has the launch that the session last had in a pane, or else the settings' launch. */
export async function recordOfSession(
  history: Pick<History, 'context' | 'notesAbout'>,
  session: NamedSession,
  cwd: string,
  paneId = 'p_none',
): Promise<PaneRecord> {
  const { id, store, title, agent } = session
  const notes = await history.notesAbout(session)
  const ran = notes.findLast((note) => note.ran)?.ran
  const movedTo = notes.at(-1)?.movedTo
  const launch = ran?.launch ?? (await launchFromSettings(history.context, agent, cwd))
  return newPaneRecord({
    id: paneId,
    cwd,
    ...(movedTo && { movedTo }),
    launch: { ...launch, cwd, origin: 'host', unhooked: null },
    session: {
      id,
      store,
      title,
      hadTurn: true,
      bypassesPermissions: ran?.bypassesPermissions ?? null,
    },
  })
}

/** Keeps two commands, with or without a host, from changing one session at once. */
export async function withSessionLock<T>(
  { paths, stores }: Pick<HistoryContext, 'paths' | 'stores'>,
  key: SessionKey,
  job: () => Promise<T>,
): Promise<T> {
  makeRuntimeFolder(paths)
  const store = await stores.realPath(key)
  const name = createHash('sha256')
    .update(literalKey({ ...key, store }))
    .digest('hex')
    .slice(0, 24)
  const release = tryLock(join(paths.runtime, `session-${name}.lock`))
  if (!release)
    throw new HostError('failed', `Session ${key.id} is in use by another "reprise ask" or delete.`)
  try {
    return await job()
  } finally {
    release()
  }
}
