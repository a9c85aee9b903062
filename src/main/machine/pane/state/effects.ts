// All that a pane can ask of the world. Each effect with a job number is answered by one `JobResult`.

import type { SessionChange } from '../../../../shared/protocol/pane'
import type { SessionRef } from '../../../agents/descriptor'
import type { AgentStart } from '../../launch/agent-run'
import type { TimeLeft } from '../../launch/end-processes'
import type { ProcessStart } from '../../launch/process-starts'
import type { LaunchPlan } from '../../plan/plan'
import type { PromptChange } from '../../store/prompts'
import type { PaneRecord } from '../../store/records'
import type { Durability } from '../../store/store'
import type { StoredTurn } from '../../store/turns'
import type { PaneEvent } from './events'
import type { ActiveAgent, Child } from './state'

export type Job =
  /** Fails, naming the program, if ending this process would take the user's work with it. */
  | {
      kind: 'check-idle'
      child: Child
      /** A typed agent that is to be put to sleep. Only the shell's other jobs count. */
      besides?: { pid: number; isBehind: boolean }
    }
  | { kind: 'catch-up' }
  /** @param rereadLogin the user may just have mended their profile */
  | { kind: 'plan'; record: PaneRecord; force: boolean; rereadLogin: boolean }
  | { kind: 'prepare-shell'; record: PaneRecord }
  | { kind: 'prepare-program'; program: NonNullable<PaneRecord['program']> }
  | { kind: 'prepare-agent'; start: AgentStart; putBack: LaunchPlan['putBack'] }
  | {
      kind: 'end-processes'
      child: Child
      agent: ActiveAgent | null
      reporterPid: number | null
      timeLeft?: TimeLeft
      /** Another process follows on the same screen. */
      thenSettle: boolean
    }
  /** Answered at once, before any other event. */
  | { kind: 'spawn'; start: ProcessStart }

export interface StoreEffect {
  kind: 'store'
  /** Null when only what an earlier, failed commit left staged is to be written. */
  record: PaneRecord | null
  sessionChanges: SessionChange[]
  /** The turns that are new or have changed. */
  turns: StoredTurn[]
  prompts: PromptChange[]
  durability: Durability
}

/** Has a session synced and copied in the background. `turns-kept` events follow. */
export interface KeepEffect {
  kind: 'keep'
  agent: string
  session: SessionRef
  /** `claim`: the agent has named the session, as at a resume or a prompt. */
  after: 'turn' | 'claim' | 'enter' | 'exit'
}

/** A step's `store` comes before its other effects. */
export type Effect =
  | StoreEffect
  | KeepEffect
  | (Job & { job: number })
  /** The request has been carried out, unless there is a `failure`. */
  | { kind: 'reply'; ticket: number; failure: { error: unknown } | null }
  | { kind: 'hold-begun'; ticket: number; job: number }
  /** Looks up when the process started, which tells it from a later one with the same pid. */
  | { kind: 'identify'; pid: number }
  | { kind: 'later'; ms: number; event: PaneEvent }
  /** Undoes the modes that a dead process left on, then prints `text`. */
  | { kind: 'settle-screen'; text?: string }
  /** Puts text in the agent's input, with no Enter. */
  | { kind: 'type-draft'; text: string; takesPaste: boolean }
  /** Closes the pane provisionally, since its shell has exited. */
  | { kind: 'hide' }
  | { kind: 'log'; message: string }
