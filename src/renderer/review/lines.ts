// A file's hunks with the unchanged lines that the user has asked for, and the lines that a comment quotes. Pure.
import type { Comment, Side } from '../../shared/protocol/git'
import { COMMENT_LINES } from '../../shared/protocol/git-limits'
import { type Change, type Hunk, lineOn } from '../../shared/text/patch'

const QUOTED_LENGTH = 2000
const NEIGHBOURS = 3

export type Block =
  /** `index` counts the patch's own hunks. It is null for added context. */
  | { kind: 'hunk'; hunk: Hunk; index: number | null }
  /** Lines that are not shown, before the hunk of this index. The count is null while it is unknown. */
  | { kind: 'gap'; index: number; hidden: number | null }

/** A hunk with no line on one side names the line before it there. */
function startOf(start: number, lines: number): number {
  return lines === 0 ? start + 1 : start
}

function context(lines: string[], from: number, until: number, oldOffset: number): Block[] {
  const changes = lines.slice(from - 1, until - 1).map(
    (content, at): Change => ({
      ...{ type: 'normal', isNormal: true, content },
      ...{ oldLineNumber: from + at + oldOffset, newLineNumber: from + at },
    }),
  )
  const size = { oldLines: changes.length, newLines: changes.length }
  const hunk = { content: '', oldStart: from + oldOffset, newStart: from, ...size, changes }
  return changes.length > 0 ? [{ kind: 'hunk', hunk, index: null }] : []
}

/**
 * @param lines the new file, once it has been fetched
 * @param extra for each gap, how many lines to show next to each hunk that borders it
 */
export function blocksOf(
  hunks: Hunk[],
  lines: string[] | null,
  extra: Record<number, number>,
): Block[] {
  const blocks: Block[] = []
  let [next, oldOffset] = [1, 0]
  for (const [index, hunk] of [...hunks, null].entries()) {
    const until = hunk ? startOf(hunk.newStart, hunk.newLines) : lines && lines.length + 1
    if (until === null) {
      const hasFullContext = hunks
        .at(-1)
        ?.changes.slice(-NEIGHBOURS)
        .every(({ type }) => type === 'normal')
      if (hasFullContext) blocks.push({ kind: 'gap', index, hidden: null })
      break
    }
    const wanted = lines ? (extra[index] ?? 0) : 0
    const topEnd = Math.min(until, next + (index > 0 ? wanted : 0))
    const bottomStart = Math.max(topEnd, until - (hunk ? wanted : 0))
    blocks.push(...context(lines ?? [], next, topEnd, oldOffset))
    if (bottomStart > topEnd) blocks.push({ kind: 'gap', index, hidden: bottomStart - topEnd })
    blocks.push(...context(lines ?? [], bottomStart, until, oldOffset))
    if (!hunk) break
    blocks.push({ kind: 'hunk', hunk, index })
    next = until + hunk.newLines
    oldOffset = startOf(hunk.oldStart, hunk.oldLines) + hunk.oldLines - next
  }
  return blocks
}

/** The lines from one change to another, as far as they follow each other on one side. */
export function quoteOf(
  all: Change[],
  one: Change,
  other: Change,
): Omit<Comment, 'id' | 'path' | 'text'> {
  const [first = 0, last = 0] = [all.indexOf(one), all.indexOf(other)].sort((a, b) => a - b)
  const chosen = all.slice(first, last + 1)
  const side: Side = chosen.every(({ type }) => type === 'delete') ? 'old' : 'new'
  const shown = new Map(
    all.map((change) => [lineOn(side, change), change.content.slice(0, QUOTED_LENGTH)]),
  )
  const run = (from: number, step: number, limit: number): string[] => {
    const texts: string[] = []
    for (let text = shown.get(from); text !== undefined && texts.length < limit; ) {
      texts.push(text)
      text = shown.get(from + step * texts.length)
    }
    return step < 0 ? texts.reverse() : texts
  }
  const numbers = chosen.flatMap((change) => lineOn(side, change) ?? [])
  const end = numbers.at(-1) ?? 1
  const quote = run(end, -1, Math.min(COMMENT_LINES, end - (numbers[0] ?? end) + 1))
  const line = end - quote.length + 1
  return {
    side,
    line,
    quote,
    above: run(line - 1, -1, NEIGHBOURS),
    below: run(end + 1, 1, NEIGHBOURS),
  }
}
