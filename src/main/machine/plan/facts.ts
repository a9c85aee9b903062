// Looks at the machine on behalf of the plan. It reads, and changes nothing.

import { messageOf } from '../../../shared/protocol/messages'
import type { Environment } from '../../agents/descriptor'
import { findAgent } from '../../agents/lookup'
import { folderProblem } from '../../platform/folders'
import { findProgram } from '../../platform/programs'
import { intentOf } from '../launch/intent'
import { definitionProblem } from '../settings/unusable-entries'
import { folderOf } from '../store/record-labels'
import type { PaneRecord } from '../store/records'
import { keyOfRecord } from '../store/session-keys'
import type { Ledger } from '../store/turns'
import { commandAndLostPaths } from './named-paths'
import { isUnsaved } from './owed-turns'
import { type AgentFacts, type Facts, resumeRequestOf } from './plan'
import type { FactSources } from './sources'
import { gatherTurnFacts } from './turn-facts'

export interface FactOptions {
  force?: boolean
  /** A forecast may use direnv's last answer; a launch asks again. */
  forecast?: boolean
  /** The session will not be resumed, so it need not be in reach of the record's folder. */
  anyFolder?: boolean
  /** Variables to add to the login's. */
  env?: Environment
  /** The pane's turns. A forecast without them does not read the transcript through. */
  ledger?: Ledger
}

/** Leaves `holder` empty: after a reboot nothing has the session, so only a launch asks. */
export async function gatherFacts(
  context: FactSources,
  record: PaneRecord,
  { force = false, forecast = false, anyFolder = false, env: added, ledger }: FactOptions,
): Promise<Facts> {
  const { launch, session } = record
  const problem = await folderProblem(folderOf(record))
  const settings = context.settings()
  const badDefinition = launch && definitionProblem(settings, launch.agent)
  if (badDefinition) return { folderProblem: problem, agent: null, force, badDefinition }
  const descriptor = launch && findAgent(launch.agent)
  if (!launch || !descriptor)
    return { folderProblem: problem, agent: null, force, isForecast: forecast }

  const login = await (problem
    ? context.login.base()
    : context.login.inFolder(launch.cwd, forecast))
  const intent = intentOf(launch, descriptor, settings, { ...login, ...added })
  const { env } = intent.invocation
  const program = [intent.invocation.program, intent.configuredProgram].find(
    (words) => words?.[0] && findProgram(launch.container?.prefix[0] ?? words[0], env, launch.cwd),
  )
  if (program) intent.invocation = { ...intent.invocation, program }

  const cwd = anyFolder ? undefined : launch.cwd
  const lookup = session && (await context.stores.findSession(descriptor, session, env, cwd))
  const key = lookup?.kind === 'missing' ? keyOfRecord(record) : null
  const kept = key && (await context.stores.findInCopy(descriptor, key, env, cwd))
  let found = kept?.lookup ?? lookup
  let turns: AgentFacts['turns']
  const store = found?.kind === 'found' && (session?.store ?? found.session.store)
  if (store && session && descriptor.keeping && (kept || ledger || !forecast)) {
    const owed = { agent: descriptor.id, store, id: session.id }
    try {
      turns = await gatherTurnFacts(context.stores.kept, owed, ledger ?? [], Boolean(kept))
    } catch (error) {
      found = { kind: 'unreadable', cause: messageOf(error) }
    }
  }
  const { keepPermissionBypass } = settings
  const agent = {
    descriptor,
    intent,
    programFound: Boolean(program),
    lookup: found,
    session: found?.kind === 'found' ? found.session : found?.kind === 'unchecked' ? session : null,
    turns,
    isForecast: forecast,
    isUnsaved: isUnsaved(record, ledger ?? []),
    holder: null,
    keepPermissionBypass,
  }
  const request = resumeRequestOf(record, agent)
  // A store that cannot be read blocks the pane, whose command is then only for showing.
  const shown = { ...request, session: request.session && { ...request.session, store: null } }
  const asked = found?.kind === 'unreadable' ? shown : request
  const command = await commandAndLostPaths(context.stores, agent, asked, force)
  return { folderProblem: problem, agent: { ...agent, ...command }, force }
}
