// Colours a file's hunks by its language, and marks the words that changed.
import { common, createLowlight } from 'lowlight'
import { type HunkTokens, markEdits, tokenize } from 'react-diff-view'
import type { Hunk } from '../../shared/text/patch'

/** This runs on the thread that draws terminals, so a larger diff stays plain. */
const LIMITS = { characters: 60_000, lineLength: 1000, lastLine: 20_000 }

const highlighter = createLowlight(common)
/** The library expects refractor, whose trees are of the same kind. */
const refractor = {
  highlight: (text: string, language: string) => highlighter.highlight(language, text).children,
}

export function tokensOf(hunks: Hunk[], path: string): HunkTokens | null {
  const lengths = hunks.flatMap(({ changes }) => changes.map(({ content }) => content.length))
  const isTooLarge =
    lengths.reduce((sum, length) => sum + length, 0) > LIMITS.characters ||
    lengths.some((length) => length > LIMITS.lineLength) ||
    (hunks.at(-1)?.newStart ?? 0) > LIMITS.lastLine
  if (isTooLarge || hunks.length === 0) return null
  const language = path.split(/[./]/).at(-1)?.toLowerCase() ?? ''
  const enhancers = [markEdits(hunks, { type: 'block' })]
  return highlighter.registered(language)
    ? tokenize(hunks, { highlight: true, refractor, language, enhancers })
    : tokenize(hunks, { enhancers })
}
