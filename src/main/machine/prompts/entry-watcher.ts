// Watches a resumed agent's screen until it is at its input, so that held keys can go to it.
import { messageOf } from '../../../shared/protocol/messages'
import type { Log } from '../../base/log'
import type { LivePane } from '../pane/live-pane'
import { checkInput } from './input-check'

const LOOK_EVERY_MS = 100
/** For an agent that has drawn nothing since the last look, as one that waits at a dialog. */
const LOOK_AT_REST_MS = 500

function isAwaited({ agent, state }: LivePane): boolean {
  return agent !== null && agent.entry !== 'reached' && state.life !== 'closed'
}

export class EntryWatcher {
  private readonly watched = new WeakSet<LivePane>()

  constructor(private readonly log: Log) {}

  /** Call after each change to a pane. */
  tend(pane: LivePane): void {
    if (!isAwaited(pane) || this.watched.has(pane)) return
    this.watched.add(pane)
    // Not within the change that is being made.
    queueMicrotask(() => void this.watch(pane))
  }

  private async watch(pane: LivePane): Promise<void> {
    while (isAwaited(pane)) {
      await this.look(pane)
      const { agent, lastOutputAt } = pane
      const isAtRest = performance.now() - lastOutputAt > LOOK_AT_REST_MS && lastOutputAt > 0
      await pane.until(
        () => pane.agent?.status !== agent?.status,
        isAtRest ? LOOK_AT_REST_MS : LOOK_EVERY_MS,
      )
    }
    this.watched.delete(pane)
  }

  private async look(pane: LivePane): Promise<void> {
    const { agent } = pane
    if (!agent) return
    const { lastKeyAt } = pane.state
    // An agent that cannot be looked at still gets keys in the end, as one that is not understood does.
    const { obstacle, takesPaste } = await checkInput(pane, agent, '').catch((error: unknown) => {
      this.log(`The input of pane ${pane.id} could not be read: ${messageOf(error)}`)
      return { obstacle: 'unseen' as const, takesPaste: false }
    })
    if (pane.state.lastKeyAt !== lastKeyAt) return
    const { lastOutputAt } = pane
    pane.dispatch({
      kind: 'entry-seen',
      tokenHash: agent.tokenHash,
      obstacle,
      takesPaste,
      lastOutputAt,
    })
  }
}
