// The slow work that a pane's operations wait for. Each job looks or acts, and decides nothing.
import { HostError } from '../../../shared/protocol/messages'
import {
  isSameProcess,
  type ProcessInfo,
  processTable,
  processTree,
} from '../../platform/processes'
import { programName } from '../../platform/programs'
import type { Repair } from '../agent-stores/copies'
import { endProcesses, notEnded, requireExit, usualGrace } from '../launch/end-processes'
import type { ProcessStart, ProcessStarts } from '../launch/process-starts'
import { commandOfProcess, shellInUse } from '../launch/shells'
import { gatherFacts } from '../plan/facts'
import { holderInside, holderOutside } from '../plan/holders'
import { ledgerFor } from '../plan/owed-turns'
import { plan } from '../plan/plan'
import type { FactSources } from '../plan/sources'
import type { Ledgers } from '../store/turns'
import type { LivePane, OpenPanes, SlowJob } from './live-pane'

type JobOf<Kind> = Extract<SlowJob, { kind: Kind }>

export interface JobNeeds {
  sources: FactSources
  panes: OpenPanes
  starts: ProcessStarts
  /** Those of all panes, closed ones too. */
  ledgers(): Ledgers
  /** Settles once every hook that has reached the host is in the pane's record. */
  catchUp(pane: LivePane): Promise<void>
  /** Gives the agent's store what it has lost of a session, from Reprise's copy. */
  putBack(session: Repair): Promise<void>
}

/** A typed agent, what it started, and the programs through which it was started. */
function jobOfAgent(all: ProcessInfo[], below: ProcessInfo[], pid: number): ProcessInfo[] {
  const above = below.filter((entry) => processTree(all, entry.pid).some((one) => one.pid === pid))
  const groups = above.map(({ group }) => group)
  return [...processTree(all, pid), ...below.filter(({ group }) => groups.includes(group))]
}

async function requireIdle({ child, besides }: JobOf<'check-idle'>): Promise<void> {
  const processes = processTable.snapshot()
  const all = await processes.list()
  const first = await processes.get(child.pid)
  const own = first && child.role === 'shell' ? await shellInUse(first, processes) : first
  const [shell, ...below] = own ? processTree(all, own.pid) : []
  // Jobs have groups of their own; helpers that a prompt keeps have no terminal or share its group.
  const jobs = below.filter(
    (entry) =>
      entry.group !== shell?.group && entry.foregroundGroup !== null && !entry.ignoresHangup,
  )
  const agents = besides ? jobOfAgent(all, below, besides.pid) : []
  // Of an agent in tmux, only the client is in the pane.
  const isClient = ({ group }: ProcessInfo): boolean =>
    Boolean(besides?.isBehind) && group === shell?.foregroundGroup
  const job = jobs.find((entry) => !agents.includes(entry) && !isClient(entry))
  const busy = child.role === 'shell' || besides ? job : shell
  if (!busy) return
  const name = programName(commandOfProcess(busy)[0] ?? 'a program')
  const where = besides ? "in that agent's shell, and would end with it" : 'in that pane'
  throw new HostError('failed', `${name} is running ${where}. Quit it, then try again.`)
}

async function makePlan(
  { sources, panes, ledgers }: JobNeeds,
  pane: LivePane,
  request: JobOf<'plan'>,
): Promise<void> {
  const { record, force, job } = request
  const ledger = ledgerFor(record, pane.state.turns, ledgers().values())
  if (request.rereadLogin) sources.login.forget()
  const facts = await gatherFacts(sources, record, { force, ledger })
  if (facts.agent) {
    const outside = await holderOutside(sources.stores, panes, facts.agent, pane)
    // No waiting from here until the pane has reserved the session, or two panes could both find it free.
    facts.agent.holder = holderInside(panes, facts.agent, pane) ?? outside
  }
  pane.dispatch({ kind: 'planned', job, plan: plan(record, facts) })
}

async function prepare(
  { starts, putBack }: JobNeeds,
  pane: LivePane,
  request: JobOf<`prepare-${string}`>,
): Promise<ProcessStart> {
  await pane.screenSettled
  if (request.kind === 'prepare-shell') return starts.shell(request.record)
  if (request.kind === 'prepare-program') return starts.programAgain(pane.id, request.program)
  if (request.putBack) await putBack(request.putBack)
  return starts.agent(pane.id, request.start)
}

/** The pane's first process, unless that has gone and its pid is another's by now. */
async function childOf({ record }: LivePane, pid: number): Promise<ProcessInfo[]> {
  const entry = await processTable.get(pid)
  if (!entry) return []
  const isProven =
    record.process?.pid === pid
      ? isSameProcess(record.process, entry)
      : entry.parent === process.pid
  return isProven ? [entry] : []
}

async function emptyPane(
  needs: JobNeeds,
  pane: LivePane,
  request: JobOf<'end-processes'>,
): Promise<void> {
  const { child, agent, reporterPid: reporter, timeLeft = usualGrace() } = request
  const { pid } = child
  await pane.identified
  const left = await endProcesses(needs.sources.stores, {
    roots: await childOf(pane, pid),
    terminal: {
      session: pid,
      type: (keys) => pane.terminal.type(keys),
      hangUp: () => pane.terminal.hangUp(),
    },
    timeLeft,
    agent: agent && { ...agent, reporter },
  })
  if (left.includes(pid)) throw notEnded(left)
  await requireExit(pid, pane.childExited)
  // The agent's last hooks may still be on their way into the record.
  await needs.catchUp(pane)
  if (request.thenSettle) await pane.terminal.settle()
  const leftover = left.length > 0 ? notEnded(left) : undefined
  pane.dispatch({ kind: 'job-done', job: request.job, leftover })
}

export async function runJob(needs: JobNeeds, pane: LivePane, request: SlowJob): Promise<void> {
  const { job } = request
  switch (request.kind) {
    case 'plan':
      return makePlan(needs, pane, request)
    case 'check-idle':
      await requireIdle(request)
      break
    case 'catch-up':
      await needs.catchUp(pane)
      break
    case 'end-processes':
      return emptyPane(needs, pane, request)
    default:
      pane.dispatch({ kind: 'prepared', job, start: await prepare(needs, pane, request) })
      return
  }
  pane.dispatch({ kind: 'job-done', job })
}
