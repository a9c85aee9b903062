// Where a comment's lines are now, and the prompt that comments make. Pure.
import type { Comment, PlacedComment } from '../../../shared/protocol/git'

/** With none of its neighbours, a shorter quote, such as a closing brace, could be any line. */
const TELLING_LENGTH = 12
const QUOTED_LINES = 30

/** The number of the first quoted line among `lines`. Null when the quoted lines have changed or gone. */
export function locate({ quote, above, below, line }: Comment, lines: string[]): number | null {
  const isAt = (text: string, index: number): boolean => lines[index]?.trim() === text.trim()
  const places = [...lines.keys()].filter((start) =>
    quote.every((text, at) => isAt(text, start + at)),
  )
  const neighboursAt = (start: number): number =>
    above.filter((text, at) => text.trim() && isAt(text, start - above.length + at)).length +
    below.filter((text, at) => text.trim() && isAt(text, start + quote.length + at)).length
  const distance = (start: number): number => Math.abs(start + 1 - line)
  const [best] = places.toSorted(
    (a, b) => neighboursAt(b) - neighboursAt(a) || distance(a) - distance(b),
  )
  if (best === undefined) return null
  const isTelling =
    places.length === 1 && quote.join('').replace(/\s/g, '').length >= TELLING_LENGTH
  const hadNeighbours = [...above, ...below].some((text) => text.trim())
  return isTelling || !hadNeighbours || neighboursAt(best) > 0 ? best + 1 : null
}

function describe({ path, side, line, at, quote, text, isOutdated }: PlacedComment): string {
  const first = at ?? line
  const lines = quote.length === 1 ? `line ${first}` : `lines ${first}-${first + quote.length - 1}`
  const remark = side === 'old' ? ', which you removed' : isOutdated ? ', since changed' : ''
  const quoted = [...quote.slice(0, QUOTED_LINES), ...(quote.length > QUOTED_LINES ? ['…'] : [])]
  return [`${path}, ${lines}${remark}:`, ...quoted.map((one) => `> ${one}`), '', text.trim()].join(
    '\n',
  )
}

/** Control characters in a file would be keys to an agent, so they become spaces. */
export function promptOf(comments: PlacedComment[]): string {
  const inOrder = comments.toSorted(
    (a, b) => a.path.localeCompare(b.path) || (a.at ?? a.line) - (b.at ?? b.line),
  )
  const opening = `I reviewed the changes. Please address ${comments.length === 1 ? 'this comment' : 'each of these comments'}.`
  return [opening, ...inOrder.map(describe)].join('\n\n').replace(/[^\P{Cc}\n\t]/gu, ' ')
}
