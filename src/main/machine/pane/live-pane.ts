// A pane while the host runs, and the one writer of its state: events go in, and effects come out.

import type { Pane, PaneId } from '../../../shared/protocol/pane'
import { SerialQueue } from '../../base/async'
import { processTable } from '../../platform/processes'
import type { ProcessStart } from '../launch/process-starts'
import type { PaneRecord } from '../store/records'
import type { Store } from '../store/store'
import type { PaneTerminal, TerminalProcess } from '../terminal/contract'
import { bracketPaste } from '../terminal/input-kinds'
import type { Effect, Job, KeepEffect, StoreEffect } from './state/effects'
import type { Operation, PaneEvent } from './state/events'
import { coverNoteOf } from './state/key-route'
import {
  type ActiveAgent,
  type Child,
  initialState,
  type Outcome,
  type PaneState,
  type PaneTables,
} from './state/state'
import { step } from './state/step'
import { viewOf } from './state/view'

export type SlowJob = Exclude<Job, { kind: 'spawn' }> & { job: number }

/** What a pane's effects act on, besides its own terminal. */
export interface PaneWorld {
  store: Pick<Store, 'stagePane' | 'stageSessionChange' | 'stageTurn' | 'stagePrompt' | 'commit'>
  createTerminal(pane: LivePane): PaneTerminal
  /** Dispatches the job's result, unless it rejects. */
  runJob(pane: LivePane, job: SlowJob): Promise<void>
  keep(pane: LivePane, request: KeepEffect): void
  show(pane: LivePane): void
  hide(pane: LivePane): void
  log(message: string): void
}

export class LivePane {
  readonly terminal: PaneTerminal
  readonly openedAt = Date.now()
  /** Whoever types on a client's behalf waits its turn here, so that two texts never mix. */
  readonly typist = new SerialQueue()
  #state: PaneState
  readonly #watchers = new Set<() => void>()
  /** Output is too frequent to be an event, and no decision rests on one batch of it. */
  #lastOutputAt = Number.NEGATIVE_INFINITY
  #childExited: Promise<unknown> = Promise.resolve()
  #screenSettled: Promise<unknown> = Promise.resolve()
  #identified: Promise<unknown> = Promise.resolve()
  /** By ticket. A hold is answered with the job number that ends it. */
  readonly #requests = new Map<number, PromiseWithResolvers<number | null>>()
  #ticketsGiven = 0

  constructor(
    record: PaneRecord,
    outcome: Outcome,
    private readonly world: PaneWorld,
    tables?: Partial<PaneTables>,
  ) {
    this.#state = initialState(record, outcome, Date.now(), tables)
    this.terminal = world.createTerminal(this)
    this.terminal.cover(coverNoteOf(this.#state))
  }

  get state(): PaneState {
    return this.#state
  }

  get id(): PaneId {
    return this.#state.record.id
  }

  get record(): PaneRecord {
    return this.#state.record
  }

  get agent(): ActiveAgent | null {
    return this.#state.agent
  }

  get child(): Child | null {
    return this.#state.child
  }

  get view(): Pane {
    return viewOf(this.#state)
  }

  get reservedSession(): string | null {
    return this.#state.work?.plan?.session?.id ?? null
  }

  /** On the `performance.now()` clock. */
  get lastOutputAt(): number {
    return this.#lastOutputAt
  }

  /** Settles once the latest child has exited, and the mirror has parsed all that it wrote. */
  get childExited(): Promise<unknown> {
    return this.#childExited
  }

  /** Settles once the latest process's start time is in the record. */
  get identified(): Promise<unknown> {
    return this.#identified
  }

  /** Settles once the screen is ready for the next process. */
  get screenSettled(): Promise<unknown> {
    return this.#screenSettled
  }

  noteOutput(): void {
    this.#lastOutputAt = performance.now()
  }

  /** Stores first and shows second. @returns false when the disk refused the change */
  dispatch(event: PaneEvent): boolean {
    const before = this.#state
    const { state, effects } = step(before, event, { clock: performance.now(), date: Date.now() })
    this.#state = state
    let isStored = true
    for (const effect of effects) {
      if (effect.kind === 'store') isStored = this.store(effect)
      else this.perform(effect)
    }
    this.terminal.cover(coverNoteOf(this.#state))
    // These two change nothing that clients see, and an echo or a hook's answer must not wait.
    const isQuiet =
      event.kind === 'hook-heard' || (event.kind === 'keys' && state.openShell === before.openShell)
    const isVisible = state !== before && !isQuiet
    if (isVisible && this.#state.life !== 'closed') this.world.show(this)
    for (const watcher of this.#watchers) watcher()
    return isStored
  }

  /** @returns whether all changes so far are stored */
  flush(): boolean {
    return this.world.store.commit('synced')
  }

  /** Tests the condition after each event. @returns false if the time ran out first */
  until(condition: () => boolean, limitMs: number): Promise<boolean> {
    if (condition()) return Promise.resolve(true)
    return new Promise((resolve) => {
      const end = (isMet: boolean): void => {
        clearTimeout(timer)
        this.#watchers.delete(watcher)
        resolve(isMet)
      }
      const watcher = (): void => void (condition() && end(true))
      const timer = setTimeout(end, Math.max(0, limitMs), false).unref()
      this.#watchers.add(watcher)
    })
  }

  /** Settles once the operation has had its turn, and its process, if any, is in the record. */
  async run(operation: Exclude<Operation, { kind: 'hold' }>): Promise<void> {
    await this.ask(operation)
    await this.#identified
  }

  /** Runs `work` in its turn among the pane's operations. In a closed pane it is not run. */
  async hold<T>(
    work: () => T | Promise<T>,
    { forTypedAgent = false } = {},
  ): Promise<T | undefined> {
    const job = await this.ask({ kind: 'hold', forTypedAgent })
    if (job === null) return undefined
    try {
      const result = await work()
      await this.#identified
      return result
    } finally {
      this.dispatch({ kind: 'job-done', job })
    }
  }

  private ask(operation: Operation): Promise<number | null> {
    const ticket = ++this.#ticketsGiven
    const request = Promise.withResolvers<number | null>()
    this.#requests.set(ticket, request)
    this.dispatch({ kind: 'asked', operation, ticket })
    return request.promise.finally(() => this.#requests.delete(ticket))
  }

  private store({ record, sessionChanges, turns, prompts, durability }: StoreEffect): boolean {
    const { store } = this.world
    for (const change of sessionChanges) store.stageSessionChange(change)
    for (const turn of turns) store.stageTurn(this.id, turn)
    for (const change of prompts) store.stagePrompt(this.id, change)
    if (record) store.stagePane(record)
    return store.commit(durability)
  }

  private perform(effect: Exclude<Effect, StoreEffect>): void {
    const logFailure = (error: unknown): void => this.world.log(`Pane ${this.id}: ${error}`)
    switch (effect.kind) {
      case 'reply':
        if (effect.failure) this.#requests.get(effect.ticket)?.reject(effect.failure.error)
        else this.#requests.get(effect.ticket)?.resolve(null)
        break
      case 'hold-begun':
        this.#requests.get(effect.ticket)?.resolve(effect.job)
        break
      case 'spawn':
        this.spawn(effect.start, effect.job)
        break
      case 'identify':
        this.#identified = this.identify(effect.pid).catch(logFailure)
        break
      case 'keep':
        this.world.keep(this, effect)
        break
      case 'later':
        setTimeout(() => this.dispatch(effect.event), effect.ms).unref()
        break
      case 'settle-screen':
        this.#screenSettled = this.settleScreen(effect.text).catch(logFailure)
        break
      case 'type-draft':
        this.terminal.type(effect.takesPaste ? bracketPaste(effect.text) : effect.text)
        break
      case 'hide':
        queueMicrotask(() => this.world.hide(this))
        break
      case 'log':
        this.world.log(effect.message)
        break
      default:
        this.world.runJob(this, effect).catch((error: unknown) => {
          this.dispatch({ kind: 'job-failed', job: effect.job, error })
        })
    }
  }

  private spawn(start: ProcessStart, job: number): void {
    const { file, args, cwd, env } = start
    const fail = (error: unknown): boolean => this.dispatch({ kind: 'job-failed', job, error })
    let child: TerminalProcess
    try {
      if (start.role === 'shell' && start.remark) this.terminal.print(start.remark)
      child = this.terminal.spawn({ file, args, cwd, env })
    } catch (error) {
      fail(error)
      return
    }
    const adopt = (pid: number): void => {
      this.#childExited = child.exited.then((exit) =>
        this.dispatch({ kind: 'child-exited', pid, exit }),
      )
      this.dispatch({ kind: 'spawned', job, pid })
    }
    if (typeof child.pid === 'number') adopt(child.pid)
    else child.pid.then(adopt, fail)
  }

  private async identify(pid: number): Promise<void> {
    const started = (await processTable.get(pid))?.started ?? null
    this.dispatch({ kind: 'process-identified', pid, started })
  }

  private async settleScreen(text: string | undefined): Promise<void> {
    await this.terminal.settle()
    if (text) this.terminal.print(text)
  }
}

export type OpenPanes = ReadonlyMap<PaneId, LivePane>
