// What a query asks for, and where a text has it. Every string is a valid query.
import { literally } from '../../../../shared/text/patterns'
import {
  lowerCase,
  plainCharacter,
  plainText,
  splitHumps,
  symbolWords,
  UNSPACED,
  WORD_CHARACTER,
  wordsOf,
} from './words'

export type Range = [start: number, end: number]

export interface Term {
  /** FTS5 expressions. They only find candidates: `pattern` decides. */
  whole: string
  begun: string
  pattern: RegExp
  /** It must not match in the middle of a word. */
  startsWord: boolean
}

const MAX_TERMS = 16
const BETWEEN_WORDS = '[^\\p{L}\\p{N}\\p{M}]*'
const EDGES = /^([^\p{L}\p{N}\p{M}]*).*?([^\p{L}\p{N}\p{M}]*)$/su
/** Punctuation of the sentence around a word, rather than part of it as in `C++` or `--force`. */
const AROUND_WORD = /^[(["'`¿¡«「]+(?=[\p{L}\p{N}])|(?<=[\p{L}\p{N}])[.,;:!?)\]"'`»」。、]+$/gu

function termOf(typed: string, isQuoted: boolean): Term | null {
  const text = (isQuoted ? typed : typed.replace(AROUND_WORD, '')).trim()
  const [, lead = '', trail = ''] = EDGES.exec(text) ?? []
  const parts = wordsOf(splitHumps(text))
  const symbols = symbolWords(`${lead} ${trail}`).map((word) => `"${word}"`)
  if (parts.length + symbols.length === 0) return null
  const phrases = new Set([parts, wordsOf(text)].map((words) => `"${words.join(' ')}"`))
  const expression = (ending: string): string => {
    const either = [...phrases].map((phrase) => phrase + ending).join(' OR ')
    return [...(parts.length > 0 ? [`(${either})`] : []), ...symbols].join(' AND ')
  }
  // One letter begins nearly everything.
  const mayGoOn = !isQuoted && !trail && parts.join('').length > 1
  const source =
    literally(lowerCase(lead)) + parts.join(BETWEEN_WORDS) + literally(lowerCase(trail))
  return {
    whole: expression(''),
    begun: expression(mayGoOn ? '*' : ''),
    pattern: new RegExp(source, 'gu'),
    startsWord: !lead && !UNSPACED.test(parts[0] ?? ''),
  }
}

/** Words in quotes are one term. A session must have every term. */
export function parseQuery(query: string): Term[] {
  const plain = plainText(query.toWellFormed().normalize('NFC'))
  return [...plain.matchAll(/"([^"]*[^"\s][^"]*)"|\S+/g)]
    .flatMap(([all, quoted]) => termOf(quoted ?? all, quoted !== undefined) ?? [])
    .slice(0, MAX_TERMS)
}

/** A text, made ready for looking up several terms. */
export class Haystack {
  private readonly plain: string
  private readonly lower: string
  private readonly isPlain: boolean
  private origins?: number[]

  constructor(readonly text: string) {
    this.plain = plainText(text)
    this.isPlain = this.plain === text
    this.lower = lowerCase(this.plain)
  }

  has(term: Term): boolean {
    return this.next(term, 0) !== null
  }

  /** The first few places that have the term, as positions in `text`. */
  find(term: Term, limit: number): Range[] {
    const ranges: Range[] = []
    for (let found = this.next(term, 0); found && ranges.length < limit; ) {
      const [start, end] = found
      ranges.push([this.originOf(start), Math.max(this.originOf(end), this.originOf(end - 1) + 1)])
      found = this.next(term, end)
    }
    return ranges
  }

  private next({ pattern, startsWord }: Term, from: number): Range | null {
    pattern.lastIndex = from
    for (let found = pattern.exec(this.lower); found; found = pattern.exec(this.lower)) {
      const { index } = found
      const before = this.plain[index - 1] ?? ' '
      const isInside =
        WORD_CHARACTER.test(before) &&
        !UNSPACED.test(before) &&
        !/[A-Z]/.test(this.plain[index] ?? '')
      if (!startsWord || !isInside) return [index, index + found[0].length]
      pattern.lastIndex = index + ((this.lower.codePointAt(index) ?? 0) > 0xffff ? 2 : 1)
    }
    return null
  }

  private originOf(index: number): number {
    if (this.isPlain) return index
    if (!this.origins) {
      this.origins = []
      let at = 0
      for (const character of this.text) {
        const length = character < '\x80' ? 1 : plainCharacter(character).length
        for (let count = 0; count < length; count++) this.origins.push(at)
        at += character.length
      }
    }
    return this.origins[index] ?? this.text.length
  }
}
