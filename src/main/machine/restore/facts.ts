// Looks at the machine on behalf of the plan. It reads, and changes nothing.
import { existsSync } from 'node:fs'
import { messageOf } from '../../../shared/protocol/messages'
import type { AgentDescriptor, Environment, SessionLookup } from '../../agents/descriptor'
import { findAgent } from '../../agents/lookup'
import { within } from '../../base/async'
import { folderProblem } from '../../base/folders'
import { findProgram } from '../../platform/programs'
import type { SessionCopy } from '../agent-stores/copies'
import type { PlanningContext } from '../context'
import { keyOfRecord } from '../history/notes'
import { intentOf } from '../launch/intent'
import { folderOf } from '../pane/view'
import type { PaneRecord } from '../store/records'
import type { Facts } from './plan'

const LOOKUP_LIMIT_MS = 20_000

export interface FactOptions {
  force?: boolean
  /** A forecast may use direnv's last answer; a launch asks again. */
  forecast?: boolean
  /** The session will not be resumed, so it need not be in reach of the record's folder. */
  anyFolder?: boolean
  /** Variables to add to the login's. */
  env?: Environment
}

/** For a session that has gone from its store: Reprise's copy, unless the user deleted it. */
async function findInCopy(
  { kept }: PlanningContext,
  descriptor: AgentDescriptor,
  record: PaneRecord,
  env: Environment,
  cwd: string | undefined,
): Promise<{ lookup: SessionLookup; copy: SessionCopy } | null> {
  const key = keyOfRecord(record)
  const copy = key && existsSync(key.store) && kept.find(key)
  if (!copy || kept.wasDeleted(copy)) return null
  const lookup = await descriptor.findSession({ id: copy.id, store: copy.folder }, env, cwd)
  if (lookup.kind !== 'found') return null
  const session = { id: lookup.session.id, store: copy.store }
  return { copy, lookup: { kind: 'found', session, title: lookup.title ?? copy.title } }
}

/** Leaves `holder` empty: after a reboot nothing has the session, so only a launch asks. */
export async function gatherFacts(
  context: PlanningContext,
  record: PaneRecord,
  { force = false, forecast = false, anyFolder = false, env: added }: FactOptions,
): Promise<Facts> {
  const { launch, session } = record
  const problem = await folderProblem(folderOf(record))
  const descriptor = launch && findAgent(launch.agent)
  if (!launch || !descriptor) return { folderProblem: problem, agent: null, force }

  const login = await (problem
    ? context.login.base()
    : context.login.inFolder(launch.cwd, forecast))
  const settings = context.settings()
  const intent = intentOf(launch, descriptor, settings, { ...login, ...added })
  const { env } = intent.invocation
  const program = [intent.invocation.program, intent.configuredProgram].find(
    (words) => words?.[0] && findProgram(launch.container?.prefix[0] ?? words[0], env, launch.cwd),
  )
  if (program) intent.invocation = { ...intent.invocation, program }

  const unreadable = (cause: string): SessionLookup => ({ kind: 'unreadable', cause })
  const cwd = anyFolder ? undefined : launch.cwd
  const search =
    session &&
    descriptor.findSession(session, env, cwd).catch((error) => unreadable(messageOf(error)))
  const lookup =
    search && (await within(LOOKUP_LIMIT_MS, search, unreadable('its store does not answer.')))
  const kept =
    lookup?.kind === 'missing' ? await findInCopy(context, descriptor, record, env, cwd) : null
  const found = kept?.lookup ?? lookup
  const { keepPermissionBypass } = settings
  return {
    folderProblem: problem,
    agent: {
      descriptor,
      intent,
      programFound: Boolean(program),
      lookup: found,
      session:
        found?.kind === 'found' ? found.session : found?.kind === 'unchecked' ? session : null,
      copy: kept?.copy,
      holder: null,
      keepPermissionBypass,
    },
    force,
  }
}
