import type {
  BlockedReason,
  Pane,
  PaneReadiness,
  RestoreState,
} from '../../../shared/protocol/pane'
import type { AgentDescriptor, AgentStatus, Environment, Invocation } from '../../agents/descriptor'
import { SerialQueue } from '../../base/async'
import { READY } from '../plan/readiness'
import type { PaneRecord } from '../store/records'
import type { Durability, Store } from '../store/store'
import type { PaneTerminal } from '../terminal/contract'

/** The process that the host started in a pane. */
export interface Child {
  pid: number
  role: 'shell' | 'agent' | 'program'
  startedAt: number
  /** The variables that it was handed, before Reprise's own. */
  given: Environment
  /** Lets shims below it register launches. Null under an agent. */
  shellTokenHash: string | null
  /** The host is ending it, so its exit starts nothing and is not judged. */
  dismissed: boolean
  exited: Promise<unknown>
}

/** Enough of what the user types to tell when a prompt has been sent. */
export interface Typing {
  line: string
  /** After a command such as `/model`, the next line may be an answer to its menu. */
  wasCommand: boolean
  promptedAt: number | null
}

/** An agent that is running now, whoever started it. Its stored half is `record.run`. */
export interface ActiveAgent {
  descriptor: AgentDescriptor
  invocation: Invocation
  pid: number
  startedAt: number
  status: AgentStatus | 'starting'
  /** When a hook last gave its status, in epoch milliseconds. */
  reportedAt?: number
  endReason: string | null
  typing: Typing
  /** Also by a subagent's. */
  lastHookAt: number
  /** As the agent last said. */
  hasBackgroundWork: boolean
  /** Those that ran when its first turn began. */
  ownProcesses?: string[]
}

export interface Outcome {
  state: RestoreState
  reason: BlockedReason | null
  message: string | null
  warnings: string[]
  /** Pending, and about to start without a click. */
  queued: boolean
}

export function outcome(state: RestoreState, details: Partial<Outcome> = {}): Outcome {
  return { state, reason: null, message: null, warnings: [], queued: false, ...details }
}

/** A pane while the host runs: its stored record, and what lasts only as long as its processes. */
export class LivePane {
  child: Child | null = null
  agent: ActiveAgent | null = null
  outcome: Outcome = outcome('live')
  readiness: PaneReadiness = READY
  /** The session that a resume under way is about to open. */
  reservedSession: string | null = null
  /** `record.program` is running; otherwise it is an offer. */
  programRunning = false
  /** `record.untracked` is running; otherwise it was lost. */
  untrackedRunning = false
  /** Where the shell started when the pane's own folder was gone. */
  fallbackCwd: string | null = null
  terminalTitle = ''
  attention: Pane['attention'] = null
  /** The status that clients last saw, and since when. */
  shown = { status: '', since: 0 }
  /** The status of the shell's last command. */
  promptStatus: number | null = null
  shellPath: string | undefined
  /** On the `performance.now()` clock, like `Child.startedAt`. */
  lastKeyAt = Number.NEGATIVE_INFINITY
  lastOutputAt = Number.NEGATIVE_INFINITY
  isClosed = false
  /** Starts and stops. Hooks have their own queue, since a stopping agent waits for its hooks. */
  readonly lifecycle = new SerialQueue()
  readonly hooks = new SerialQueue()
  readonly terminal: PaneTerminal

  constructor(
    public record: PaneRecord,
    private readonly store: Store,
    createTerminal: (pane: LivePane) => PaneTerminal,
    private readonly onChange: (pane: LivePane) => void,
  ) {
    this.terminal = createTerminal(this)
  }

  get id(): string {
    return this.record.id
  }

  /** Stores first and shows second. False when the disk refused. */
  update(patch: Partial<PaneRecord>, durability: Durability = 'synced'): boolean {
    this.record = { ...this.record, ...patch }
    if (this.isClosed) return true
    this.store.stagePane(this.record)
    const committed = this.store.commit(durability)
    this.publish()
    return committed
  }

  setAttention(kind: 'finished' | 'waiting' | null): void {
    this.attention = kind && { kind, at: Date.now() }
    this.publish()
  }

  setOutcome(next: Outcome): void {
    this.outcome = next
    this.publish()
  }

  publish(): void {
    if (!this.isClosed) this.onChange(this)
  }
}
