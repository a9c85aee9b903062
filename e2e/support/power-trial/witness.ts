// The model's side of the power trial. It knows what it answered and when, and what each agent sent
// it, so Reprise is never asked to vouch for itself. Every prompt is "remember WORD", with a word
// that is used once, and is answered with "noted WORD".
import { setTimeout as delay } from 'node:timers/promises'
import type { FixtureResponse } from '@copilotkit/aimock'
import type { ModelRequest } from '../mock-model'

export interface ExpectedTurn {
  word: string
  /** A tool to call before the answer. */
  toolCall?: { name: string; arguments: string }
  /** The answer waits for this. */
  gate?: Promise<unknown>
  onAnswer(): void
  /** Set once the prompt has arrived: the earlier turns that came with it. */
  earlierWords?: string[]
  isAnswered?: boolean
}

/** So that a cut can land while an agent waits for its summary. */
const SUMMARY_MS = 150

export const wordIn = (prompt: string | null): string | undefined =>
  [...(prompt ?? '').matchAll(/remember (p\d+t\d+w)/g)].at(-1)?.[1]

/** A turn counts only with both its prompt and its answer. */
function wordsIn(conversation: string): string[] {
  const answered = [...conversation.matchAll(/noted (p\d+t\d+w)/g)].map(([, word]) => word)
  return [...new Set(answered)].filter((word) => conversation.includes(`remember ${word}`))
}

export class Witness {
  /** The words that summaries have been asked for. */
  readonly summarised = new Set<string>()
  private readonly expected = new Map<string | undefined, ExpectedTurn>()

  expect(turn: ExpectedTurn): ExpectedTurn {
    this.expected.set(turn.word, turn)
    return turn
  }

  /** After a cut, no answer can reach the agents that were waiting for one. */
  forgetExpected(): void {
    this.expected.clear()
  }

  readonly answer = async (request: ModelRequest): Promise<FixtureResponse> => {
    const turn = request.tools.length > 0 && this.expected.get(wordIn(request.prompt))
    if (!turn) return this.answerAside(request)
    turn.earlierWords ??= wordsIn(request.conversation)
    if (turn.toolCall && request.toolResults.length === 0) return { toolCalls: [turn.toolCall] }
    await turn.gate
    if (this.expected.delete(turn.word)) turn.onAnswer()
    turn.isAnswered = true
    return { content: `noted ${turn.word}` }
  }

  /** A summary repeats every turn that it covers, so a compaction excuses no loss. */
  private async answerAside({ prompt, conversation }: ModelRequest): Promise<FixtureResponse> {
    if (!/summar/i.test(prompt)) return { content: 'ACK' }
    for (const word of wordsIn(conversation)) this.summarised.add(word)
    await delay(SUMMARY_MS)
    // Hermes can keep a prompt as it is, and summarise its answer.
    const said = new Set(conversation.match(/(remember|noted) p\d+t\d+w/g))
    return { content: `So far: ${[...said].join(', ')}.` }
  }
}
