// Processes that outlived a host which crashed. Their terminal is gone, so nobody can use them, and
// they would have the session twice over once it is resumed.

import { recogniseAgent } from '../../agents/command-line'
import { findAgent } from '../../agents/lookup'
import type { Log } from '../../base/log'
import type { ProcessIdentity, ProcessInfo } from '../../platform/processes'
import { processTable } from '../../platform/processes'
import { endProcesses, usualGrace } from '../launch/end-processes'
import { intentOf } from '../launch/intent'
import { commandOfProcess } from '../launch/shells'
import { hashToken } from '../launch/tokens'
import type { FactSources } from '../plan/sources'
import type { PaneRecord } from '../store/records'

async function filterAsync<T>(items: T[], keep: (item: T) => Promise<boolean>): Promise<T[]> {
  const verdicts = await Promise.all(items.map(keep))
  return items.filter((_, index) => verdicts[index])
}

/** @param processes listed in the same boot as the record's pids */
export async function endSurvivors(
  { settings, login, stores }: FactSources,
  log: Log,
  record: PaneRecord,
  processes: ProcessInfo[],
): Promise<void> {
  // An agent in tmux still has its terminal.
  const run = record.run?.behind ? null : record.run
  const { wrappers } = settings()
  const find = (known: ProcessIdentity | null | undefined): ProcessInfo[] =>
    processes.filter(({ pid, started }) => pid === known?.pid && started === known.started)

  // The host may have died between starting an agent and storing its pid; the token came first.
  const withToken = await filterAsync(
    processes.filter((entry) => run && recogniseAgent(commandOfProcess(entry), wrappers)),
    async ({ pid }) =>
      hashToken((await processTable.variable(pid, 'REPRISE_LAUNCH')) ?? '') === run?.tokenHash,
  )
  // The session's number may be another's by now, unless its members say whose they are.
  const strays = await filterAsync(
    processes.filter(
      ({ session, ignoresHangup }) => session === record.process?.pid && !ignoresHangup,
    ),
    async ({ pid }) => (await processTable.variable(pid, 'REPRISE_PANE')) === record.id,
  )
  const agents = [...find(run?.process), ...withToken, ...find(run?.reporter)]
  const roots = [...new Set([...find(record.process), ...agents, ...strays])]
  if (roots.length === 0) return

  log(`Ending what survived in pane ${record.id}: ${roots.map(({ pid }) => pid).join(', ')}`)
  const descriptor = run && findAgent(run.launch.agent)
  const intent = descriptor && intentOf(run.launch, descriptor, settings(), await login.base())
  const [first] = agents
  const agent =
    first && descriptor && intent
      ? { pid: first.pid, reporter: null, descriptor, invocation: intent.invocation }
      : null
  await endProcesses(stores, { roots, terminal: null, agent, timeLeft: usualGrace() })
}
