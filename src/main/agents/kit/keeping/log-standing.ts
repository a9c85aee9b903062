// How one log in a store stands to its copy.
import { hash } from 'node:crypto'
import type { Care, Standing } from '../../keeping-contract'
import { parseLine } from '../line-reader'
import type { KeptLayout } from './layout'
import { contextEnd, fieldsIn, type IsContext, type Log } from './log-bytes'

/** How much of each end of a log a quick comparison reads. */
const QUICK_BYTES = 4096

export interface Verdict {
  standing: Standing
  /** The start of the first line that differs. Null if the store begins with all the copy's lines. */
  from: number | null
  /** True if the two differ only in length, and where one of them, always the same, has zeros. */
  linesUp: boolean
  /** True if the copy can give the store something, if only bookkeeping, at no cost in turns. */
  canRestore: boolean
}

const EXTENDS: Verdict = { standing: 'current', from: null, linesUp: true, canRestore: false }

function endsMatch(store: Log, copy: Log, end: number): boolean {
  const length = Math.min(QUICK_BYTES, end)
  return [0, end - length].every((at) =>
    store.read(at, at + length).equals(copy.read(at, at + length)),
  )
}

interface Differences {
  first: number | null
  /** The first byte of the copy that the store has lost, to a cut or to zeros. */
  firstLost: number | null
  linesUp: boolean
}

function differences(store: Log, copy: Log, end: number): Differences {
  let first: number | null = null
  let firstLost: number | null = null
  let isCopyHurt = false
  for (const [position, kept] of copy.blocks(0, end)) {
    const stored = store.read(position, position + kept.length)
    if (stored.equals(kept)) continue
    for (let index = 0; index < kept.length; index++) {
      const byte = stored[index]
      if (byte === kept[index]) continue
      first ??= position + index
      if (!byte) firstLost ??= position + index
      else if (kept[index] === 0) isCopyHurt = true
      else return { first, firstLost, linesUp: false }
      // Zeros match anything, so two files that each lack something may be unrelated.
      if (isCopyHurt && firstLost !== null) return { first, firstLost, linesUp: false }
      if (byte === undefined) return { first, firstLost, linesUp: true }
    }
  }
  return { first, firstLost, linesUp: true }
}

/** Also counts a line that an agent appended straight after damage, which only History can read. */
export function hasContextAfter(log: Log, position: number, isContext: IsContext): boolean {
  for (const { bytes } of log.lines(position))
    if (parseLine(bytes.toString()).values.some(isContext)) return true
  return false
}

type Judgement = Pick<Verdict, 'standing' | 'canRestore'>

function plainly(standing: Standing): Judgement {
  return { standing, canRestore: standing === 'behind' }
}

function judgeLinedUp(store: Log, copy: Log, lost: number | null, isContext: IsContext): Judgement {
  if (lost === null) return plainly('current')
  const end = copy.wholeEnd()
  const hasLostTurns = contextEnd(copy, isContext, lost, end) > lost
  if (!hasContextAfter(store, end, isContext))
    return { standing: hasLostTurns ? 'behind' : 'current', canRestore: true }
  // Zeros up to the copy's end were the store's tail, so the later turns were taken without it.
  const wasTail = store.read(end - 1, end)[0] === 0
  if (wasTail) return plainly(hasLostTurns ? 'diverged' : 'current')
  return plainly('behind')
}

interface Contents {
  /** Hashes of the lines that a resume gives the model. */
  context: string[]
  /** Hashes of such lines that are glued to damage. */
  glued: string[]
  /** The hash of each damaged line, and how many lines of `context` come before it. */
  damage: Map<string, number>
}

function contentsOf(log: Log, from: number, until: number, isContext: IsContext): Contents {
  const contents: Contents = { context: [], glued: [], damage: new Map() }
  const hashOf = (value: object): string => hash('sha1', JSON.stringify(value), 'base64')
  for (const line of log.lines(from, until)) {
    const fields = fieldsIn(line)
    if (fields && isContext(fields)) contents.context.push(hashOf(fields))
    const text = fields ? '' : line.bytes.toString()
    if (text.trim() === '') continue
    contents.damage.set(hash('sha1', line.bytes, 'base64'), contents.context.length)
    contents.glued.push(...parseLine(text).values.filter(isContext).map(hashOf))
  }
  return contents
}

/** A line that is there twice must be in `others` twice. */
function lacksAny(others: string[], lines: string[]): boolean {
  const counts = new Map<string, number>()
  for (const line of others) counts.set(line, (counts.get(line) ?? 0) + 1)
  return lines.some((line) => {
    const count = counts.get(line) ?? 0
    counts.set(line, count - 1)
    return count <= 0
  })
}

function judgeByLines(store: Log, copy: Log, from: number, isContext: IsContext): Standing {
  const kept = contentsOf(copy, from, copy.wholeEnd(), isContext)
  if (kept.context.length === 0) return 'current'
  const stored = contentsOf(store, from, store.size, isContext)
  // Damaged bookkeeping between turns counts as loss, since some agents link each line to the last.
  const isHurt = [...stored.damage].some(
    ([line, turnsBefore]) => !kept.damage.has(line) && turnsBefore < kept.context.length,
  )
  if (isHurt || lacksAny(stored.context, kept.context)) {
    const hasMore = lacksAny([...kept.context, ...kept.glued], [...stored.context, ...stored.glued])
    return hasMore ? 'diverged' : 'behind'
  }
  // Every turn is there. If the copy is not at fault, the agent has changed a line such as a header.
  const isCopyHurt = [...kept.damage.keys()].some((line) => !stored.damage.has(line))
  return isCopyHurt ? 'current' : 'rewritten'
}

/** A quick look that finds a difference goes on to read both files. */
export function judgeLog(layout: KeptLayout, store: Log, copy: Log, care: Care): Verdict {
  const end = copy.wholeEnd()
  if (care === 'quick' && endsMatch(store, copy, end)) return EXTENDS
  const { first, firstLost, linesUp } = differences(store, copy, end)
  if (first === null) return EXTENDS
  const from = copy.lineStart(first)
  const isContext: IsContext = (line) => layout.isContext(line, store.file)
  const judgement = linesUp
    ? judgeLinedUp(store, copy, firstLost, isContext)
    : plainly(judgeByLines(store, copy, from, isContext))
  const { standing } = judgement
  const isShort = standing === 'behind' || standing === 'diverged'
  const isOwnDoing = isShort && layout.tookBack?.({ file: store.file, copy: copy.file, from })
  return { ...(isOwnDoing ? plainly('rewritten') : judgement), from, linesUp }
}
