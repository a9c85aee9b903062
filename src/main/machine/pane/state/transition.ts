// One step in the making: the pane's next state, and the effects that go with it.

import type { SessionChange } from '../../../../shared/protocol/pane'
import type { PromptChange, Queue } from '../../store/prompts'
import type { PaneRecord, Session } from '../../store/records'
import type { Durability } from '../../store/store'
import { type StoredTurn, TURNS_PER_PANE } from '../../store/turns'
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
  /** By number. */
  private readonly changedTurns = new Map<number, StoredTurn>()
  /** In the order in which they are to be stored. */
  private readonly promptChanges: PromptChange[] = []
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

  set(patch: Partial<Omit<PaneState, 'record' | 'turns' | 'queue'>>): void {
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

  /** The only way to add a turn or change one. No hook waits for the disk on a turn's account. */
  saveTurn(turn: StoredTurn): void {
    const { turns } = this.next
    const at = turns.findLastIndex(({ number }) => number === turn.number)
    const saved = at < 0 ? [...turns, turn].slice(-TURNS_PER_PANE) : turns.with(at, turn)
    this.next = { ...this.next, turns: saved }
    this.changedTurns.set(turn.number, turn)
  }

  /** The only way to change the queue. It is synced, so that no prompt is lost or sent twice. */
  saveQueue(queue: Queue): void {
    const before = this.next.queue
    const changed = queue.filter((prompt) => !before.includes(prompt))
    const gone = before.filter(({ id }) => !queue.some((prompt) => prompt.id === id))
    if (changed.length === 0 && gone.length === 0) return
    for (const prompt of changed) this.promptChanges.push([prompt.id, prompt])
    for (const { id } of gone) this.promptChanges.push([id, null])
    this.next = { ...this.next, queue }
    this.durability = 'synced'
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
    const turns = [...this.changedTurns.values()]
    const hasChanged = durability !== null || turns.length > 0
    // The pane set stores a closed pane's record, once.
    if (state.life === 'closed' || (!hasChanged && !this.mustFlush)) return { state, effects }
    const record = durability && state.record
    const store: Effect = {
      kind: 'store',
      record,
      sessionChanges,
      turns,
      prompts: this.promptChanges,
      durability: durability ?? (hasChanged ? 'written' : 'synced'),
    }
    return { state, effects: [store, ...effects] }
  }
}
