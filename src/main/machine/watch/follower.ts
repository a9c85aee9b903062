// Follows agents that have no hooks, from the evidence that they leave in their own files.
import type { AgentDescriptor, AgentEvent, Invocation } from '../../agents/descriptor'
import { SerialQueue } from '../../base/async'
import type { Log } from '../../base/log'
import { isRunning, type ProcessInfo, processTable, processTree } from '../../platform/processes'
import type { AgentStores } from '../agent-stores/agent-stores'
import type { Evidence } from '../agent-stores/evidence'
import type { LoginEnvironment } from '../environment/login-environment'
import { recordLaunch } from '../launch/launch-record'
import { newToken } from '../launch/tokens'
import type { LivePane, OpenPanes } from '../pane/live-pane'
import type { ActiveAgent, PaneState } from '../pane/state/state'
import { launchOf, type Sighting } from './seen-launch'

/** An agent can take a prompt this long before a scan has found its process. */
const FOUND_WITHIN_MS = 3000
/** An agent that does not say whether it is at work has ended its turn once it is quiet this long. */
const QUIET_MS = 1500
/** After a start or a key. An untouched agent whose status line ticks is then left in peace. */
const CLIENT_SHOWS_WITHIN_MS = 120_000

interface FollowerNeeds {
  panes: OpenPanes
  stores: AgentStores
  login: LoginEnvironment
  log: Log
}

interface Subject {
  descriptor: AgentDescriptor
  invocation: Invocation
  pid: number
  /** On the `performance.now()` clock. */
  startedAt: number
}

const dateOf = (clock: number): number => Date.now() - (performance.now() - clock)

/** Hooks that need consent are not done without: the user is asked for them instead. */
function isWithoutHooks({ agent, record }: PaneState): boolean {
  if (!agent) return false
  const lacksHooks = Boolean(record.run?.launch.unhooked) && !agent.descriptor.managedHooks
  return agent.isFollowedByEvidence || lacksHooks
}

/** True while no hook has come from the agent at all, or none for the prompt that was last typed. */
function mayBeClient({ agent, record, lastKeyAt }: PaneState): boolean {
  if (!agent?.descriptor.mayBeClient) return false
  const isInUse = performance.now() - Math.max(agent.startedAt, lastKeyAt) < CLIENT_SHOWS_WITHIN_MS
  return isInUse && (!record.run?.reporter || agent.typing.promptedAt !== null)
}

export function needsEvidence(state: PaneState): boolean {
  if (!state.agent?.descriptor.inspect || state.record.run?.launch.container) return false
  return isWithoutHooks(state) || mayBeClient(state)
}

export class Follower {
  private readonly adopting = new WeakSet<LivePane>()
  /** The token's hash of the run that has left its session. */
  private readonly leftSession = new WeakMap<LivePane, string>()
  private readonly firstSeen = new WeakMap<LivePane, { pid: number; at: number }>()
  /** Two looks at once would each report the same new prompt. */
  private readonly looks = new WeakMap<LivePane, SerialQueue>()

  constructor(private readonly needs: FollowerNeeds) {}

  /** Makes the agent the pane's own, if its files show its session. A slow store holds up no caller. */
  adoptSoon(pane: LivePane, sighting: Sighting, processes: ProcessInfo[]): void {
    const { process, command } = sighting
    const isTaken = this.needs.panes.values().some(({ agent }) => agent?.pid === process.pid)
    if (!command.agent.inspect || pane.agent || isTaken || this.adopting.has(pane)) return
    this.adopting.add(pane)
    this.adopt(pane, sighting, processes)
      .catch((error: unknown) => this.needs.log(`An agent could not be followed: ${error}`))
      .finally(() => this.adopting.delete(pane))
  }

  /** Whether the pane's agent seems to be in a session that it does not name. */
  hasLeftSession(pane: LivePane): boolean {
    return pane.agent !== null && this.leftSession.get(pane) === pane.agent.tokenHash
  }

  /** Brings the pane up to date with its agent's files. */
  look(pane: LivePane, processes: ProcessInfo[]): Promise<void> {
    return this.lookFor(pane, processes, ({ isClient }) => {
      return isWithoutHooks(pane.state) || (isClient && mayBeClient(pane.state))
    })
  }

  /** With no hooks, an agent can seem idle only because its latest prompt has yet to be read. */
  async readNewPrompts(pane: LivePane): Promise<void> {
    if (!needsEvidence(pane.state) || !isWithoutHooks(pane.state)) return
    await this.lookFor(pane, await processTable.list(), ({ prompts }) => prompts.length > 0)
  }

  private lookFor(
    pane: LivePane,
    processes: ProcessInfo[],
    counts: (evidence: Evidence) => boolean,
  ): Promise<void> {
    const looks = this.looks.get(pane) ?? new SerialQueue()
    this.looks.set(pane, looks)
    return looks.run(async () => {
      const { agent } = pane
      if (!agent) return
      const seenAt = this.firstSeen.get(pane)
      const startedAt = seenAt?.pid === agent.pid ? seenAt.at : agent.startedAt
      const evidence = await this.gather(pane, { ...agent, startedAt }, processes)
      if (evidence && counts(evidence)) this.apply(pane, agent.tokenHash, evidence)
    })
  }

  private async adopt(pane: LivePane, sighting: Sighting, processes: ProcessInfo[]): Promise<void> {
    const { pid } = sighting.process
    const { child } = pane
    const earlier = this.firstSeen.get(pane)
    const startedAt = earlier?.pid === pid ? earlier.at : performance.now()
    this.firstSeen.set(pane, { pid, at: startedAt })
    const seen = await launchOf(sighting)
    if (!seen || !child) return
    const { command, invocation, wrapper } = seen
    const descriptor = command.agent
    const evidence = await this.gather(pane, { descriptor, invocation, pid, startedAt }, processes)
    if (!evidence) return

    const { cwd, env } = invocation
    const login = await (env.DIRENV_DIR ? this.needs.login.inFolder(cwd) : this.needs.login.base())
    const { given } = child
    const launch = recordLaunch({
      command,
      origin: 'shell',
      cwd,
      actual: env,
      login,
      given,
      wrapper,
    })
    // No process has this token. Its hash names the run.
    const { hash: tokenHash } = newToken()
    const attach = { args: [], env: {} }
    const { behind } = sighting
    const run = { descriptor, invocation, launch, tokenHash, attach, requested: null, behind }
    const register = async (): Promise<void> => {
      if (!(await isRunning(sighting.process))) return
      pane.dispatch({ kind: 'agent-typed', childPid: child.pid, pid, run })
      this.apply(pane, tokenHash, evidence)
    }
    await pane.hold(register, { forTypedAgent: true })
  }

  private gather(
    pane: LivePane,
    { descriptor, invocation, pid, startedAt }: Subject,
    processes: ProcessInfo[],
  ): Promise<Evidence | null> {
    const { agent, record, turns, terminalTitle, entered } = pane.state
    const others = this.needs.panes.values().filter((other) => other !== pane && other.agent)
    const terminal = {
      title: terminalTitle,
      startedAt: dateOf(startedAt),
      entered:
        entered && entered.at > startedAt ? { line: entered.line, at: dateOf(entered.at) } : null,
      known: (agent && (record.run?.session?.id ?? record.run?.expected)) ?? null,
      wasLeft: this.hasLeftSession(pane),
      taken: others.flatMap((other) => [other.record.run?.session?.id ?? []].flat()).toArray(),
    }
    const since = Math.max(terminal.startedAt - FOUND_WITHIN_MS, turns.at(-1)?.startedAt ?? 0)
    const running = { ...invocation, processes: processTree(processes, pid), terminal }
    return this.needs.stores.gatherEvidence(descriptor, running, since)
  }

  private noteWhetherLeft(pane: LivePane, agent: ActiveAgent, wasLeft: boolean): void {
    if (wasLeft === this.hasLeftSession(pane)) return
    if (wasLeft) this.leftSession.set(pane, agent.tokenHash)
    else this.leftSession.delete(pane)
    const { name } = agent.descriptor
    const fix =
      `${name} seems to have gone on to a session that it does not show to Reprise, and that would ` +
      'not come back after a reboot. Quit it, and resume that session from History.'
    const untracked = wasLeft ? { name, reason: 'not-resumable' as const, fix } : null
    pane.dispatch({ kind: 'untracked-seen', untracked })
  }

  private apply(pane: LivePane, tokenHash: string, evidence: Evidence): void {
    const { agent, record } = pane
    if (agent?.tokenHash !== tokenHash) return
    const { session, hadTurn, prompts, isIdle, isSuccessor } = evidence
    this.noteWhetherLeft(pane, agent, evidence.wasLeft === true)
    if (evidence.wasLeft) return
    const report = (event: Omit<AgentEvent, 'session'>): void => {
      const reported = { tokenHash, event: { session, ...event }, isSuccessor }
      pane.dispatch({ kind: 'agent-reported', ...reported, isEvidence: true })
    }
    const isOnScreen = record.run?.session?.id === session.id
    const isAwaited =
      agent.typing.promptedAt !== null || record.run?.launch.unhooked || !agent.isFollowedByEvidence
    // A session that has turns when it first shows was resumed, and was not checked.
    const cause = hadTurn && prompts.length === 0 ? 'resume' : 'observed'
    if (!isOnScreen)
      report({ claim: isSuccessor ? 'compression' : cause, hadTurn, cwd: evidence.worktree })
    else if (isAwaited) report({})
    // A daemon can report a turn's question before the turn's prompt has been read here.
    const underWay = evidence.isClient && agent.status === 'waiting' ? 'waiting' : 'working'
    for (const { text: prompt, at: promptedAt } of prompts)
      report({ hadTurn: true, startsTurn: true, status: underWay, prompt, promptedAt })

    const isQuiet = performance.now() - pane.lastOutputAt > QUIET_MS
    const status = (isIdle ?? isQuiet) ? 'idle' : isIdle === false ? 'working' : null
    const isAsking = status === 'working' && pane.agent?.status === 'waiting'
    if (status && status !== pane.agent?.status && !isAsking)
      pane.dispatch({ kind: 'status-seen', status })
  }
}
