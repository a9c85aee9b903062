// What one pane's conversation may be after a power cut, and whether Reprise told the truth of it.
import type { PaneRestore, Turn } from '../../../src/shared/protocol/pane'
import { wordIn } from './witness'

/** A turn that ended this long before a cut must come back. */
export const DURABLE_AFTER_MS = 2000

/** The conversation after a turn, a clear or a rewind. */
interface Version {
  words: string[]
  /** Set when a turn made this version: when the model gave its answer. */
  answeredAt?: number
}

/** What Reprise said of a restored pane. */
export interface Claim {
  restore: PaneRestore
  sessionId: string | null
  ledger: Turn[]
}

export interface Verdict {
  outcome: string
  faults: string[]
  /** Turns that were answered before the cut and did not come back. */
  lost: { ageMs: number; wasTold: boolean }[]
  /** Turns that had to come back, and did. */
  proven: number
}

const sameWords = (some: string[], others: string[]): boolean =>
  some.toSorted().join() === others.toSorted().join()

function outcomeOf({ state, reason, warnings, cutOff }: PaneRestore): string {
  if (state === 'blocked') return `blocked: ${reason}`
  if (state !== 'confirmed') return state
  if (warnings.some((warning) => /mended|is put back/.test(warning))) return 'mended'
  return cutOff ? 'cut off' : 'confirmed'
}

export class Oracle {
  /** The first is what the model was last seen to get. */
  private versions: Version[] = [{ words: [] }]
  private readonly takenBack = new Map<string, 'clear' | 'rewind'>()
  /** The first cut since the last verdict. Later ones find nothing new to lose. */
  private cutAt: number | null = null

  /** @param prefix starts each of this pane's words, and no other pane's */
  constructor(private readonly prefix: string) {}

  get words(): string[] {
    return (this.versions.at(-1) as Version).words
  }

  get awaitsVerdict(): boolean {
    return this.cutAt !== null
  }

  answered(word: string, at: number): void {
    this.versions.push({ words: [...this.words, word], answeredAt: at })
  }

  takeBack(how: 'clear' | 'rewind'): void {
    const words = how === 'clear' ? [] : this.words.slice(0, -1)
    for (const word of this.words.slice(words.length)) this.takenBack.set(word, how)
    this.versions.push({ words })
  }

  powerCut(at: number): void {
    this.cutAt ??= at
  }

  /**
   * Judges a restore, and goes on from the conversation that it brought back.
   * @param found the turns that reached the model afterwards; none for a blocked pane
   */
  judge(claim: Claim, found: string[]): Verdict {
    const { state, cutOff, missing } = claim.restore
    // The user's own clear or rewind may or may not have outlasted the cut, until a turn follows it.
    const lastDue = this.versions.findLastIndex(({ answeredAt }) => this.isDue(answeredAt))
    const allowed = this.versions.slice(Math.max(lastDue, 0))
    const due = allowed[0].words.filter((word) => !this.takenBack.has(word))
    const isGone = (word: string): boolean => !found.includes(word) && !this.takenBack.has(word)
    const named = missing.map(({ prompt }) => wordIn(prompt))

    const verdict = {
      outcome: outcomeOf(claim.restore),
      faults: [
        ...this.checkConversation(found, allowed, due),
        ...this.checkClaim(claim, found),
        ...this.checkLedger(claim.ledger),
      ],
      lost: this.turns()
        .filter(({ word, ageMs }) => isGone(word) && ageMs >= 0)
        .map(({ word, ageMs }) => ({
          ageMs,
          wasTold: named.includes(word) || cutOff || state === 'blocked',
        })),
      proven: due.filter((word) => found.includes(word)).length,
    }
    this.versions = [{ words: found }]
    this.takenBack.clear()
    this.cutAt = null
    return verdict
  }

  private isDue(answeredAt: number | undefined): boolean {
    return answeredAt !== undefined && (this.cutAt as number) - answeredAt >= DURABLE_AFTER_MS
  }

  /** Those since the last verdict, with how long before the cut each was answered. */
  private turns(): { word: string; ageMs: number }[] {
    return this.versions.flatMap(({ words, answeredAt }) =>
      answeredAt ? { word: words.at(-1), ageMs: (this.cutAt as number) - answeredAt } : [],
    )
  }

  private describe(words: string[]): string {
    const ages = new Map(this.turns().map(({ word, ageMs }) => [word, `${ageMs} ms old`]))
    return words.map((word) => `${word} (${ages.get(word) ?? 'from an earlier boot'})`).join(', ')
  }

  private checkConversation(found: string[], allowed: Version[], due: string[]): string[] {
    if (allowed.some(({ words }) => sameWords(words, found))) return []
    const foreign = found.filter((word) => !word.startsWith(this.prefix))
    if (foreign.length > 0) return [`another pane's conversation: ${foreign}`]
    const lost = due.filter((word) => !found.includes(word))
    if (lost.length > 0) return [`lost turn: ${this.describe(lost)}`]
    const choices = allowed.map(({ words }) => `[${words}]`).join(' or ')
    return [`wrong conversation: [${found}], not ${choices}`]
  }

  private checkClaim({ restore, sessionId, ledger }: Claim, found: string[]): string[] {
    const { state, reason, message, missing } = restore
    // A session whose first write was lost has nothing to resume.
    if (state === 'blocked' && reason === 'session-missing') return []
    if (!['confirmed', 'partial', 'fresh'].includes(state))
      return [`not restored: ${state}, ${message}`]

    const known = new Set(this.versions.flatMap(({ words }) => words))
    const isTakenBack = (word: string, turn: Turn): boolean =>
      this.takenBack.get(word) === 'rewind' ||
      (this.takenBack.get(word) === 'clear' && turn.sessionId !== sessionId)
    const absent = ledger.flatMap((turn) => {
      const word = wordIn(turn.prompt) as string
      const isOwed = turn.outcome === 'finished' && known.has(word) && !isTakenBack(word, turn)
      return isOwed && !found.includes(word) ? word : []
    })
    const named = state === 'partial' ? missing.map(({ prompt }) => wordIn(prompt) as string) : []
    const untold = absent.filter((word) => !named.includes(word))
    const isDue = (word: string): boolean =>
      !this.turns().some((turn) => turn.word === word && turn.ageMs < DURABLE_AFTER_MS)
    const wrong = named.filter(
      (word) => found.includes(word) || (this.takenBack.has(word) && isDue(word)),
    )
    return [
      untold.length > 0 && `${state} with less than its ledger: ${this.describe(untold)}`,
      wrong.length > 0 && `named as missing, but not lost: ${this.describe(wrong)}`,
      state === 'partial' && named.length === 0 && 'partial, with no turn named',
    ].filter((fault) => fault !== false)
  }

  /** Otherwise an empty ledger would pass. */
  private checkLedger(ledger: Turn[]): string[] {
    const finished = ledger.filter(({ outcome }) => outcome === 'finished')
    const listed = new Set(finished.map(({ prompt }) => wordIn(prompt)))
    const unlisted = this.turns()
      .filter(({ word, ageMs }) => ageMs >= DURABLE_AFTER_MS && !listed.has(word))
      .map(({ word }) => word)
    return unlisted.length > 0 ? [`not finished in the ledger: ${this.describe(unlisted)}`] : []
  }
}
