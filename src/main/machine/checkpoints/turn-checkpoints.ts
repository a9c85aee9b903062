// Takes a checkpoint as each turn begins and ends. No hook, key or prompt waits for one.
import { BoundedMap } from '../../../shared/bounded-map'
import { messageOf } from '../../../shared/protocol/messages'
import { SerialQueue, within } from '../../base/async'
import type { Log } from '../../base/log'
import { HelperEndedError } from '../agent-stores/helpers/helper-process'
import { RestingHelper } from '../agent-stores/helpers/resting-helper'
import type { Moment } from '../git/checkpoints'
import type { Repositories } from '../git/repositories'
import type { LivePane } from '../pane/live-pane'
import { lastEndedTurn, nextNumber } from '../pane/state/ledger'
import type { ReadSettings } from '../settings/machine-settings'
import { folderOf } from '../store/record-labels'
import { TURNS_PER_PANE } from '../store/turns'
import type { checkpointJobs } from './checkpoint-jobs'

/** How long a timeline, `pane turns` and a stop wait for checkpoints. */
const SETTLE_LIMIT_MS = 10_000

interface Needs {
  bundleDir: string
  repositories: Pick<Repositories, 'gitIn'>
  settings: ReadSettings
  allPanes(): LivePane[]
  log: Log
}

/** What has been done for one pane since the host started. */
interface Watch {
  queue: SerialQueue
  /** The latest turn's start, and the latest end, for which a checkpoint has been asked. */
  begun: number | null
  endedAt: number | null
  /** Why a turn has no checkpoint, by its number. */
  problems: Map<number, string>
}

function isInTurn({ agent, state }: LivePane): boolean {
  return agent !== null && state.turns.at(-1)?.endedAt === null
}

export class TurnCheckpoints {
  private readonly watches = new WeakMap<LivePane, Watch>()
  private readonly underWay = new Set<Promise<void>>()
  private readonly helper: RestingHelper<typeof checkpointJobs>
  private isStopped = false

  constructor(private readonly needs: Needs) {
    const program = { bundleDir: needs.bundleDir, worker: 'checkpoint-worker.cjs' }
    // While a helper started, a queued prompt's first edits would get into the turn before.
    this.helper = new RestingHelper(program, () => needs.allPanes().some(isInTurn))
  }

  /** Call after each change to a pane. */
  tend(pane: LivePane): void {
    const watch = this.watchOf(pane)
    const ended = lastEndedTurn(pane.state)
    if (ended?.endedAt && ended.endedAt >= pane.openedAt && ended.endedAt !== watch.endedAt) {
      watch.endedAt = ended.endedAt
      this.queue(pane, { pane: pane.id, turn: ended.number, isBefore: false })
    }
    const last = pane.state.turns.at(-1)
    // With no turn yet, the look at the agent's start serves if the look at the turn's start comes late.
    const begun = last?.startedAt ?? 0
    if (!pane.agent || begun === watch.begun || (last && last.endedAt !== null)) return
    watch.begun = begun
    const turn = last?.number ?? nextNumber(pane.state)
    this.queue(pane, { pane: pane.id, turn, isBefore: true })
  }

  /** Settles once the checkpoints that have been asked for are on the disk, or have had their time. */
  async settle(pane?: LivePane): Promise<void> {
    const done = pane ? this.watchOf(pane).queue.run(() => {}) : Promise.all(this.underWay)
    await within<unknown, null>(SETTLE_LIMIT_MS, done, null)
  }

  async stop(): Promise<void> {
    await this.settle()
    this.isStopped = true
    this.helper.end()
  }

  problemOf(pane: LivePane, turn: number): string | undefined {
    return this.watchOf(pane).problems.get(turn)
  }

  private watchOf(pane: LivePane): Watch {
    const watch = this.watches.get(pane) ?? {
      queue: new SerialQueue(),
      begun: null,
      endedAt: null,
      problems: new BoundedMap<number, string>(TURNS_PER_PANE),
    }
    this.watches.set(pane, watch)
    return watch
  }

  /** @returns why the pane gets no checkpoints, if it gets none */
  private async take(pane: LivePane, moment: Moment): Promise<string | null> {
    const { repositories, settings } = this.needs
    // A hook's answer goes out first.
    await new Promise(setImmediate)
    if (!settings().checkpoints) return 'Checkpoints are turned off in the settings.'
    const { cwd, env } = await repositories.gitIn(folderOf(pane.record))
    const look = await this.helper.run('look', { cwd, env })
    if (typeof look === 'string') return look
    // An agent that is quicker than this look must not have its first edits hidden from a review.
    const turn = pane.state.turns.find(({ number }) => number === moment.turn)
    const untouchedSince = moment.isBefore ? turn?.startedAt : undefined
    await this.helper.run('save', { ...look, env, moment, untouchedSince })
    return null
  }

  /** A helper that dies at its work gets one successor. */
  private async takeOrRetake(pane: LivePane, moment: Moment): Promise<string | null> {
    try {
      return await this.take(pane, moment)
    } catch (error) {
      if (!(error instanceof HelperEndedError) || this.isStopped) throw error
      return this.take(pane, moment)
    }
  }

  private queue(pane: LivePane, moment: Moment): void {
    const { queue, problems } = this.watchOf(pane)
    const done = queue.run(async () => {
      const problem = await this.takeOrRetake(pane, moment).catch((error: unknown) => {
        this.needs.log(`A checkpoint of ${pane.id} was not taken: ${messageOf(error)}`)
        return messageOf(error)
      })
      if (problem && !moment.isBefore) problems.set(moment.turn, problem)
      this.underWay.delete(done)
    })
    this.underWay.add(done)
  }
}
