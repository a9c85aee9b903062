// Claude Code appends, also for a rewind and for `/compact`. These are the two exceptions.
import { pickFrom } from '../kit/keeping/evidence'
import type { Shortfall } from '../kit/keeping/layout'
import { type Fields, fieldsOf } from '../kit/loose-json'

interface Line {
  kind: 'damaged' | 'compaction' | 'partial-answer' | 'message'
  uuid?: unknown
}

function summarise(line: Fields | null): Line[] {
  if (!line) return [{ kind: 'damaged' }]
  const { type, uuid } = line
  if (line.subtype === 'compact_boundary') return [{ kind: 'compaction', uuid }]
  if (type !== 'user' && type !== 'assistant') return []
  const isPartial = type === 'assistant' && !fieldsOf(line.message).stop_reason
  return [{ kind: isPartial ? 'partial-answer' : 'message', uuid }]
}

export function tookBack({ file, copy, from }: Shortfall): boolean {
  const stored = pickFrom(file, from, summarise)
  if (stored.some(({ kind }) => kind === 'damaged')) return false
  const kept = pickFrom(copy, from, summarise)
  const storedIds = new Set(stored.map(({ uuid }) => uuid))
  const keptIds = new Set(kept.map(({ uuid }) => uuid))
  const lost = kept.filter(({ kind, uuid }) => kind !== 'damaged' && !storedIds.has(uuid))

  // It removes the part of an answer whose stream broke off, and then asks again.
  const wentOn = stored.some(({ uuid }) => !keptIds.has(uuid))
  if (wentOn && lost.length > 0 && lost.every(({ kind }) => kind === 'partial-answer')) return true

  // It can clear away what a compaction has replaced. That takes the start, where a cut takes the end.
  const [first] = pickFrom(copy, 0, summarise)
  const isStartGone = lost.some(({ uuid }) => uuid === first?.uuid)
  return isStartGone && stored.some(({ kind }) => kind === 'compaction')
}
