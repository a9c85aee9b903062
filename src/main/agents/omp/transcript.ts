// OMP's transcript is Pi's, after a first line of fixed length that holds the title.
import { open } from 'node:fs/promises'
import * as z from 'zod'
import type { Reading } from '../history-contract'
import { headerIn } from '../kit/json-lines'
import { pickFrom } from '../kit/keeping/evidence'
import type { Shortfall } from '../kit/keeping/layout'
import { type Fields, fieldsOf, stringOf } from '../kit/loose-json'
import * as family from '../kit/pi-family/transcript'

const TITLE_LINE_BYTES = 256

const Titled = z.object({ type: z.enum(['title', 'session']), title: z.string().optional() })

export function titleOf(file: string): string | undefined {
  return headerIn(file, Titled)?.title
}

export function interpret(line: Fields): Reading | null {
  const { type, source, title, customType, details, timestamp: time } = line
  if (type === 'title')
    return { facts: { [source === 'user' ? 'name' : 'title']: stringOf(title) || undefined } }
  if (type === 'reset_boundary')
    return { time, entries: [{ role: 'note', text: 'The context was cleared here.' }] }
  const skill = customType === 'skill-prompt' && stringOf(fieldsOf(details).prompt)
  if (skill) return { time, entries: [{ role: 'user', text: skill }] }
  // OMP files its own reminders as the user's.
  return fieldsOf(line.message).synthetic === true ? null : family.interpret(line)
}

export function isContext(line: Fields): boolean {
  return line.type === 'reset_boundary' || family.isContext(line)
}

/**
 * OMP writes the whole file anew when it prunes old tool output, or marks an error as retried. Each
 * entry then keeps its id, and an entry that OMP discards is named by a later one.
 */
export function wasRewritten({ file, copy }: Shortfall): boolean {
  const named = new Set(
    pickFrom<unknown>(file, 0, (line) =>
      line ? [line.id, fieldsOf(line.details).discardedEntryId] : [null],
    ),
  )
  const kept = pickFrom(copy, 0, (line) => (line && isContext(line) ? [line.id] : []))
  return !named.has(null) && kept.every((id) => named.has(id))
}

function titleLine(title: string, pad: number): Buffer {
  const updatedAt = new Date().toISOString()
  const line = { type: 'title', v: 1, title, source: 'user', updatedAt, pad: ' '.repeat(pad) }
  return Buffer.from(`${JSON.stringify(line)}\n`)
}

/** Writes over the first line, as `/rename` does. */
export async function writeTitle(file: string, title: string): Promise<void> {
  if (!family.hasTitleLine(file))
    throw new Error(`${file} has no line for a title. Use /rename in OMP.`)
  const spare = TITLE_LINE_BYTES - titleLine(title, 0).length
  if (spare < 0) throw new Error(`That title is ${-spare} bytes too long for OMP.`)
  const handle = await open(file, 'r+')
  try {
    await handle.write(titleLine(title, spare), 0, TITLE_LINE_BYTES, 0)
  } finally {
    await handle.close()
  }
}
