import { randomUUID } from 'node:crypto'
import { HostError } from '../../shared/protocol/messages'
import type { SshPrompt } from '../../shared/protocol/remote'
import type { StateFeed } from '../machine/host/state-feed'

/** ssh's open questions. An answer passes straight through; it is never in the state or a log. */
export class SshPrompts {
  private readonly waiting = new Map<string, (answer: string | null) => void>()

  constructor(private readonly feed: StateFeed) {}

  ask(question: Omit<SshPrompt, 'id'>, signal: AbortSignal): Promise<string | null> {
    if (signal.aborted) return Promise.resolve(null)
    const id = randomUUID()
    return new Promise((resolve) => {
      const settle = (answer: string | null): void => {
        this.waiting.delete(id)
        this.feed.set(
          'prompts',
          this.feed.state.prompts.filter((prompt) => prompt.id !== id),
        )
        resolve(answer)
      }
      this.waiting.set(id, settle)
      signal.addEventListener('abort', () => settle(null))
      this.feed.set('prompts', [...this.feed.state.prompts, { ...question, id }])
    })
  }

  answer(promptId: string, answer: string | null): void {
    const settle = this.waiting.get(promptId)
    if (!settle) throw new HostError('not-found', 'ssh is no longer waiting for that answer.')
    settle(answer)
  }
}
