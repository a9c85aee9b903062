// One step in the making: the pane's next state, and the effects that go with it.
import type { SessionChange } from '../../../../shared/protocol/pane'
import type { PaneRecord, Session } from '../../store/records'
import type { Durability } from '../../store/store'
import type { Effect } from './effects'
import type { ActiveAgent, PaneState } from './state'

export interface Now {
  /** As `performance.now()`. */
  clock: number
  /** As `Date.now()`. */
  date: number
}

export interface StepResult {
  state: PaneState
  effects: Effect[]
}

/** Replaces the state as it goes, and never changes the one that it was given. */
export class Transition {
  private next: PaneState
  private readonly effects: Effect[] = []
  private readonly sessionChanges: SessionChange[] = []
  private durability: Durability | null = null
  private mustFlush = false

  constructor(
    state: PaneState,
    readonly now: Now,
  ) {
    this.next = state
  }

  get state(): PaneState {
    return this.next
  }

  set(patch: Partial<Omit<PaneState, 'record'>>): void {
    this.next = { ...this.next, ...patch }
  }

  /** Does nothing when no agent is running. */
  setAgent(patch: Partial<ActiveAgent>): void {
    if (this.next.agent) this.set({ agent: { ...this.next.agent, ...patch } })
  }

  /** The only way to change the record, so every change is stored. */
  save(patch: Partial<PaneRecord>, durability: Durability = 'synced'): void {
    this.next = { ...this.next, record: { ...this.next.record, ...patch } }
    if (this.durability !== 'synced') this.durability = durability
  }

  /** Commits even if the record is unchanged, since an earlier commit may have failed. */
  flush(): void {
    this.mustFlush = true
  }

  /** Adds to the pane's list of sessions. */
  noteSession(agent: string, { id, store }: Session, reason: string): void {
    const paneId = this.next.record.id
    this.sessionChanges.push({ paneId, agent, sessionId: id, store, reason, at: this.now.date })
  }

  emit(effect: Effect): void {
    this.effects.push(effect)
  }

  result(): StepResult {
    const { next: state, effects, sessionChanges, durability } = this
    // The pane set stores a closed pane's record, once.
    if (state.life === 'closed' || (!durability && !this.mustFlush)) return { state, effects }
    const record = durability && state.record
    const store: Effect = {
      kind: 'store',
      record,
      sessionChanges,
      durability: durability ?? 'synced',
    }
    return { state, effects: [store, ...effects] }
  }
}
