// Follows what a pane's shell is doing: its folder, its foreground program, and agents without hooks.

import { realpath } from 'node:fs/promises'
import { isDeepStrictEqual } from 'node:util'
import { recogniseAgent } from '../../agents/command-line'
import { maskArguments } from '../../base/secrets'
import {
  isRunning,
  type ProcessIdentity,
  type ProcessInfo,
  type ProcessSnapshot,
  processTable,
  processTree,
} from '../../platform/processes'
import { isInteractiveShell, joinPath, programName, shellRules } from '../../platform/programs'
import { withoutShims } from '../environment/variables'
import type { SessionTracker } from '../hooks/session-tracker'
import { gatewayOf } from '../launch/gateways'
import type { Integration } from '../launch/integration'
import { commandOfProcess, isOwnCmd, isShim, shellInUse } from '../launch/shells'
import type { LivePane } from '../pane/live-pane'
import type { PaneRecord } from '../store/records'
import type { Follower } from './follower'
import { type Sighting, sightingsIn } from './seen-launch'
import { panesBehind } from './tmux'

type Untracked = NonNullable<PaneRecord['untracked']>

function behindGateway(name: string, gateway: string): Untracked {
  const fix =
    `${name} runs behind ${gateway}, where Reprise cannot see its session, so it would not come ` +
    'back after a reboot. Start it directly in a pane.'
  return { name, reason: 'not-resumable', fix }
}

async function sightingsBehind(client: ProcessInfo, all: ProcessInfo[]): Promise<Sighting[]> {
  const trees = (await panesBehind(client)).map((pid) => processTree(all, pid))
  return trees.flatMap(sightingsIn).map((sighting) => ({ ...sighting, behind: 'tmux' }))
}

/** An agent that was given one prompt, and may turn out to be a conversation. */
function mayStayOpen(process: ProcessInfo): Sighting | null {
  const command = recogniseAgent(commandOfProcess(process), {})
  return command?.agent.mayStayOpen?.(command.args) ? { command, process, above: [] } : null
}

/** @param other an agent in the pane's tmux that is not followed */
function inTmux(pane: LivePane, other: Sighting | undefined): Untracked | null {
  if (!other) return null
  const { name } = other.command.agent
  if (!pane.agent) return behindGateway(name, 'tmux')
  const fix = `A second agent, ${name}, runs behind tmux, and would not come back after a reboot. Give each agent a pane of its own.`
  return { name, reason: 'not-resumable', fix }
}

export class Foreground {
  private readonly detachedAgents = new WeakMap<
    LivePane,
    { name: string; process: ProcessIdentity }
  >()
  /** The `PATH` that each pane's shell last reported. */
  private readonly shellPaths = new WeakMap<LivePane, string>()

  constructor(
    private readonly integration: Integration,
    private readonly tracker: SessionTracker,
    private readonly follower: Follower,
  ) {}

  /** `PANE;path;PATH` or `PANE;prompt;STATUS;FOLDER`, from the shell integration. */
  async shellReport(pane: LivePane, text: string): Promise<void> {
    // The pane's id keeps a replayed log, or a shell on another machine, from passing for its own.
    const [, paneId, kind, rest = ''] = /^([^;]*);(\w+);(.*)$/s.exec(text) ?? []
    if (paneId !== pane.id) return
    if (kind === 'path') this.shellPaths.set(pane, rest)
    this.integration.shimAgentsOn(this.shellPaths.get(pane))
    const [, status, cwd = ''] = /^(\d+);(.*)$/s.exec(rest) ?? []
    if (kind !== 'prompt' || status === undefined) return

    pane.dispatch({ kind: 'prompt-shown', status: Number(status), cwd })
    // A program that was killed leaves its mouse and keyboard modes on.
    pane.terminal.resetInputModes()
    const { agent } = pane
    // Keys that were meant for the agent must not reach the shell while its end is being judged.
    const releaseKeys = agent && pane.terminal.holdKeys()
    try {
      // After Ctrl+Z there is a prompt, but the agent has not ended.
      if (agent && !pane.record.run?.behind && (await processTable.get(agent.pid))) return
      if (agent && pane.agent?.tokenHash === agent.tokenHash)
        await this.tracker.agentEnded(pane, Number(status))
      pane.dispatch({ kind: 'foreground-seen', isShell: true })
    } finally {
      releaseKeys?.()
    }
  }

  noteDetachedAgent(pane: LivePane, name: string, process: ProcessIdentity): void {
    this.detachedAgents.set(pane, { name, process })
    if (pane.record.run?.behind && pane.agent) return
    const untracked = behindGateway(name, gatewayOf(pane.record.program) ?? 'a multiplexer')
    pane.dispatch({ kind: 'untracked-seen', untracked })
  }

  /** Something reported an agent's state, and it is not an agent that the host knows of. */
  noteUnknownAgent(pane: LivePane): void {
    const gateway = pane.state.programRunning && gatewayOf(pane.record.program)
    if (gateway && !pane.state.untrackedRunning)
      pane.dispatch({ kind: 'untracked-seen', untracked: behindGateway('An agent', gateway) })
  }

  /** @param processes one snapshot for all panes */
  async scan(pane: LivePane, processes: ProcessSnapshot): Promise<void> {
    const { child, agent } = pane
    if (!child || child.role === 'agent' || child.isBeingEnded) return
    const isAsItWas = (): boolean =>
      pane.child?.pid === child.pid && pane.agent?.tokenHash === agent?.tokenHash
    const first = await processes.get(child.pid)
    // Until it has run its program, a new process looks like the host that started it.
    if (isDeepStrictEqual(first?.argv, (await processes.get(process.pid))?.argv)) return
    const own = first && child.role === 'shell' ? await shellInUse(first, processes) : first
    const front = own?.foregroundGroup && (await processes.get(own.foregroundGroup))
    const leader =
      front && isOwnCmd(front) ? processTree(await processes.list(), front.pid)[1] : front
    if (!own || !front || !leader) return

    if (isInteractiveShell(leader.argv)) {
      await this.followFolder(pane, leader)
      // A shell with the integration is about to report the agent's end itself, with its status.
      const isQuiet = performance.now() - pane.lastOutputAt > 1000
      const hasLeft = agent && (pane.record.run?.behind || !(await processes.get(agent.pid)))
      if (hasLeft && isQuiet) {
        const isShimmed = !agent.isFollowedByEvidence
        const status = isShimmed ? await shellRules.agentStatus(leader, processTable) : null
        if (isAsItWas()) await this.tracker.agentEnded(pane, status)
      }
      pane.dispatch({ kind: 'foreground-seen', isShell: true })
      return
    }
    const all = await processes.list()
    const tree = processTree(all, leader.pid)
    const isTracked = [front, ...tree].some(({ pid }) => pid === pane.agent?.pid)
    if (tree.some(isShim) || isTracked || !isAsItWas()) return

    pane.dispatch({ kind: 'foreground-seen', isShell: false })
    const isTmux = gatewayOf({ argv: leader.argv, cwd: '', path: null }) === 'tmux'
    const sightings = isTmux ? await sightingsBehind(leader, all) : sightingsIn(tree)
    if (!isAsItWas()) return
    const others = sightings.filter(({ process }) => process.pid !== agent?.pid)
    const hasEnded = agent && !all.some(({ pid }) => pid === agent.pid)
    if (hasEnded && agent.isFollowedByEvidence) return this.tracker.agentEnded(pane, null)
    const untracked = isTmux ? inTmux(pane, others[0]) : await this.findUntracked(pane, tree)
    if (!isAsItWas()) return
    const isOver = isTmux && pane.state.untrackedRunning && !this.follower.hasLeftSession(pane)
    if (untracked || isOver) pane.dispatch({ kind: 'untracked-seen', untracked })
    const candidate = others[0] ?? mayStayOpen(leader)
    if (candidate) this.follower.adoptSoon(pane, candidate, all)
    // An agent's arguments may hold a prompt, and one part of a pipeline is not the command.
    const isPipeline = all.some((one) => one.group === leader.group && !tree.includes(one))
    const isAgent = recogniseAgent(commandOfProcess(leader), {}) !== null
    if (child.role !== 'shell') return
    const [program = '', ...args] = maskArguments(commandOfProcess(leader))
    const name = programName(program)
    const text = [name, ...(isAgent ? [] : args), ...(isPipeline ? ['| …'] : [])].join(' ')
    if (name) pane.dispatch({ kind: 'command-seen', name, text })
    if (!isPipeline && !isAgent) await this.noteProgram(pane, leader)
  }

  /** For shells without the integration. A path through a symlink is kept as the user typed it. */
  private async followFolder(pane: LivePane, shell: ProcessInfo): Promise<void> {
    const known = pane.state.fallbackCwd ?? pane.record.cwd
    const cwd = await shellRules.folderOf(shell, processTable)
    const resolved = await realpath(known).catch(() => null)
    // A folder renamed under the shell is not a move: the user may well rename it back.
    if (
      cwd &&
      resolved &&
      cwd !== resolved &&
      known === (pane.state.fallbackCwd ?? pane.record.cwd)
    ) {
      pane.dispatch({ kind: 'folder-seen', cwd })
    }
  }

  private async noteProgram(pane: LivePane, leader: ProcessInfo): Promise<void> {
    const argv = maskArguments(commandOfProcess(leader))
    if (argv.length === 0) return
    if (pane.state.programRunning && isDeepStrictEqual(pane.record.program?.argv, argv)) return
    const path = await processTable.variable(leader.pid, 'PATH')
    const program = { argv, cwd: pane.record.cwd, path: path && joinPath(withoutShims(path)) }
    pane.dispatch({ kind: 'program-seen', program })
  }

  private async findUntracked(pane: LivePane, tree: ProcessInfo[]): Promise<Untracked | null> {
    const [leader] = tree
    const argv = leader ? commandOfProcess(leader) : []
    const gateway = gatewayOf({ argv, cwd: '', path: null })
    if (gateway) {
      const detached = this.detachedAgents.get(pane)
      // The agent may have reported before the gateway was seen, and so before it could be named.
      if (detached && (await isRunning(detached.process)))
        return behindGateway(detached.name, gateway)
      if (detached) {
        this.detachedAgents.delete(pane)
        pane.dispatch({ kind: 'untracked-seen', untracked: null })
      }
      const last = recogniseAgent(argv.length > 2 ? (argv.at(-1)?.split(' ') ?? []) : [], {})
      return last && argv.includes('-t') && gateway === 'ssh'
        ? behindGateway(last.agent.name, gateway)
        : null
    }
    for (const entry of tree) {
      const command = recogniseAgent(commandOfProcess(entry), {})
      if (!command) continue
      if (command.agent.classify(command.args) !== 'conversation') return null
      const { name, id, defaultCommand } = command.agent
      const unseen =
        command.agent.inspect && !pane.agent ? ' and has not shown its session yet' : ''
      const hope = unseen && ' Your next prompt may show it.'
      const lost = `${name} runs without Reprise's hooks${unseen}, so it would not come back after a reboot.${hope}`
      const wrapper = programName(argv[0] ?? '')
      if (pane.agent) {
        return { name, reason: 'not-resumable', fix: `${lost} Give each agent a pane of its own.` }
      }
      if (entry === leader || wrapper === 'npm') {
        const fix = `${lost} Start it as "${defaultCommand[0]}", or set "agents.${id}.command" and start it from the menu.`
        return { name, reason: 'not-resumable', fix }
      }
      const fix = `${lost} If ${wrapper} passes its arguments on, add "wrappers": {"${wrapper}": "${id}"} to the settings and start it from the menu.`
      return { name, reason: 'unknown-wrapper', fix }
    }
    return null
  }
}
