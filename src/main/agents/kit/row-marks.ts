// Marks for stores of rows. A mark counts a session's messages and digests what they say, so it
// means the same under any row ids.
import { hash } from 'node:crypto'
import * as z from 'zod'
import type { Mark } from '../keeping-contract'
import { parseJson } from './files'

const rowMark = z.object({
  session: z.string(),
  count: z.number().int().nonnegative(),
  /** Of all `count` messages, in order. */
  digest: z.string(),
  /** The time and the digest of the last message, by which an index finds it. */
  time: z.number(),
  last: z.string(),
})

export type RowMark = z.infer<typeof rowMark>

export interface MarkedMessage {
  time: number
  digest: string
}

export function digestOf(values: unknown[]): string {
  return hash('sha256', JSON.stringify(values), 'base64url').slice(0, 16)
}

export function parseMark(mark: Mark | null): RowMark | null {
  return mark === null ? null : parseJson(mark, rowMark)
}

export function startOf(session: string): RowMark {
  return { session, count: 0, digest: '', time: 0, last: '' }
}

export function extended(mark: RowMark, { time, digest }: MarkedMessage): RowMark {
  const { session, count } = mark
  return { session, count: count + 1, digest: digestOf([mark.digest, digest]), time, last: digest }
}

/** Reads each session once, however many marks there are. */
export function reachedMarks(
  marks: Mark[],
  messagesOf: (session: string) => Iterable<MarkedMessage>,
): boolean[] {
  const digestsBySession = new Map<string, string[]>()
  const digestsOf = (session: string): string[] => {
    let mark = startOf(session)
    const digests = [mark.digest]
    for (const message of messagesOf(session)) {
      mark = extended(mark, message)
      digests.push(mark.digest)
    }
    digestsBySession.set(session, digests)
    return digests
  }
  return marks.map(parseMark).map((mark) => {
    if (!mark) return false
    const digests = digestsBySession.get(mark.session) ?? digestsOf(mark.session)
    return digests[mark.count] === mark.digest
  })
}
