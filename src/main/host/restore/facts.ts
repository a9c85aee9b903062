// Looks at the machine on behalf of the plan. It reads, and changes nothing.
import { messageOf } from '../../../shared/protocol'
import { recogniseAgent } from '../../agents/command-line'
import type { SessionLookup } from '../../agents/descriptor'
import { findAgent } from '../../agents/lookup'
import { processTable } from '../../platform/processes'
import { findProgram } from '../../platform/programs'
import { within } from '../async'
import type { PlanningContext } from '../context'
import { folderProblem } from '../panes/folders'
import { commandOfProcess } from '../panes/shells'
import { folderOf } from '../panes/view'
import type { PaneRecord } from '../store/records'
import { intentOf } from './intent'
import type { AgentFacts, Facts } from './plan'

const LOOKUP_LIMIT_MS = 20_000

export interface FactOptions {
  force?: boolean
  /** A forecast may use direnv's last answer; a launch asks again. */
  forecast?: boolean
}

/** Leaves `holder` empty: after a reboot nothing has the session, so only a launch asks. */
export async function gatherFacts(
  context: PlanningContext,
  record: PaneRecord,
  { force = false, forecast = false }: FactOptions,
): Promise<Facts> {
  const { launch, session } = record
  const problem = await folderProblem(folderOf(record))
  const descriptor = launch && findAgent(launch.agent)
  if (!launch || !descriptor) return { folderProblem: problem, agent: null, force }

  const login = await (problem
    ? context.login.base()
    : context.login.inFolder(launch.cwd, forecast))
  const settings = context.settings()
  const intent = intentOf(launch, descriptor, settings, login)
  const { env } = intent.invocation
  const program = [intent.invocation.program, intent.configuredProgram].find(
    (words) => words?.[0] && findProgram(words[0], env, launch.cwd),
  )
  if (program) intent.invocation = { ...intent.invocation, program }

  const unreadable = (cause: string): SessionLookup => ({ kind: 'unreadable', cause })
  const search =
    session && descriptor.findSession(session, env).catch((error) => unreadable(messageOf(error)))
  const lookup =
    search && (await within(LOOKUP_LIMIT_MS, search, unreadable('its store does not answer.')))
  const { keepPermissionBypass } = settings
  return {
    folderProblem: problem,
    agent: {
      descriptor,
      intent,
      programFound: Boolean(program),
      lookup,
      holder: null,
      keepPermissionBypass,
    },
    force,
  }
}

/**
 * A live process that has the session, by the agent's own locks or by its arguments.
 * @param known processes whose session the host follows, and whose arguments may be out of date
 */
export async function findHolder(
  { descriptor, intent, lookup }: AgentFacts,
  known: (pid: number) => Promise<boolean>,
): Promise<number | null> {
  if (lookup?.kind !== 'found') return null
  const processes = await processTable.list()
  const [locker] = await descriptor.findHolders(lookup.session, intent.invocation.env, processes)
  if (locker) return locker
  for (const entry of processes) {
    const command = recogniseAgent(commandOfProcess(entry), {})
    const names = command?.agent === descriptor && descriptor.requestedSession(command.args)
    if (names === lookup.session.id && !(await known(entry.pid))) return entry.pid
  }
  return null
}
