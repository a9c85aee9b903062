// Takes a checkpoint as each turn begins and ends. No hook, key or prompt waits for one.
import { homedir } from 'node:os'
import { normalize } from 'node:path'
import { BoundedMap } from '../../../shared/bounded-map'
import { messageOf } from '../../../shared/protocol/messages'
import { SerialQueue, within } from '../../base/async'
import type { Log } from '../../base/log'
import { canonical } from '../../platform/paths'
import { pruneCheckpoints, saveCheckpoint } from '../git/checkpoints'
import type { Checkout } from '../git/git'
import type { Repositories } from '../git/repositories'
import { hasChangedSince, readWorkingTree } from '../git/snapshot'
import type { LivePane } from '../pane/live-pane'
import { lastEndedTurn, nextNumber } from '../pane/state/ledger'
import type { ReadSettings } from '../settings/machine-settings'
import { folderOf } from '../store/record-labels'
import { TURNS_PER_PANE } from '../store/turns'

const PRUNE_EVERY_MS = 3_600_000
/** How long a timeline, `pane turns` and a stop wait for checkpoints. */
const SETTLE_LIMIT_MS = 10_000

interface Needs {
  repositories: Pick<Repositories, 'find'>
  settings: ReadSettings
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

export class TurnCheckpoints {
  private readonly watches = new WeakMap<LivePane, Watch>()
  private readonly underWay = new Set<Promise<void>>()
  private readonly prunedAt = new BoundedMap<string, number>(100)

  constructor(private readonly needs: Needs) {}

  /** Call after each change to a pane. */
  tend(pane: LivePane): void {
    const watch = this.watchOf(pane)
    const ended = lastEndedTurn(pane.state)
    if (ended?.endedAt && ended.endedAt >= pane.openedAt && ended.endedAt !== watch.endedAt) {
      watch.endedAt = ended.endedAt
      this.later(pane, ended.number, (checkout) => this.afterTurn(checkout, pane, ended.number))
    }
    const last = pane.state.turns.at(-1)
    // With no turn yet, the look at the agent's start serves if the look at the turn's start comes late.
    const begun = last?.startedAt ?? 0
    if (!pane.agent || begun === watch.begun || (last && last.endedAt !== null)) return
    watch.begun = begun
    const turn = last?.number ?? nextNumber(pane.state)
    this.later(pane, null, async (checkout) => {
      const tree = await readWorkingTree(checkout)
      // An agent that is quicker than this look must not have its first edits hidden from a review.
      const startedAt = pane.state.turns.find(({ number }) => number === turn)?.startedAt
      if (startedAt && (await hasChangedSince(checkout, tree, startedAt))) return
      await saveCheckpoint(checkout, { pane: pane.id, turn, isBefore: true }, tree)
    })
  }

  /** Settles once the checkpoints that have been asked for are on the disk, or have had their time. */
  async settle(pane?: LivePane): Promise<void> {
    const done = pane ? this.watchOf(pane).queue.run(() => {}) : Promise.all(this.underWay)
    await within<unknown, null>(SETTLE_LIMIT_MS, done, null)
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

  private async afterTurn(checkout: Checkout, pane: LivePane, turn: number): Promise<void> {
    await saveCheckpoint(
      checkout,
      { pane: pane.id, turn, isBefore: false },
      await readWorkingTree(checkout),
    )
    if (Date.now() - (this.prunedAt.get(checkout.commonDir) ?? 0) < PRUNE_EVERY_MS) return
    this.prunedAt.set(checkout.commonDir, Date.now())
    await pruneCheckpoints(checkout)
  }

  /** @param turn the turn whose timeline entry tells of a failure */
  private later(
    pane: LivePane,
    turn: number | null,
    take: (checkout: Checkout) => Promise<void>,
  ): void {
    const { repositories, settings, log } = this.needs
    const { queue, problems } = this.watchOf(pane)
    const attempt = async (): Promise<string | null> => {
      // A hook's answer goes out first.
      await new Promise(setImmediate)
      if (!settings().checkpoints) return 'Checkpoints are turned off in the settings.'
      const checkout = await repositories.find(folderOf(pane.record))
      if (!checkout) return 'Its folder is not in a Git repository.'
      // A repository of dotfiles would take in every key and token that it does not ignore.
      if (normalize(checkout.root) === canonical(homedir()))
        return 'Its repository is the home folder.'
      await take(checkout)
      return null
    }
    const done = queue.run(async () => {
      const problem = await attempt().catch((error: unknown) => {
        log(`A checkpoint of ${pane.id} was not taken: ${messageOf(error)}`)
        return messageOf(error)
      })
      if (turn !== null && problem) problems.set(turn, problem)
      this.underWay.delete(done)
    })
    this.underWay.add(done)
  }
}
