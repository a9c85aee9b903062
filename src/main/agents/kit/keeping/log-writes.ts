// Every write to a log, in a copy or in a store. Each is synced, and a failed one loses no line.
import {
  closeSync,
  constants,
  copyFileSync,
  fsyncSync,
  ftruncateSync,
  openSync,
  rmSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import { replaceFile } from '../../../base/files'
import { isPacked, plainName } from '../file-bytes'
import { parseLine } from '../line-reader'
import { type IsContext, type Log, NEWLINE, withLog } from './log-bytes'

function copyPlainly(from: string, to: string): void {
  if (isPacked(from))
    withLog(from, (log) => writeFileSync(to, log.read(0, log.size), { mode: 0o600, flush: true }))
  else copyFileSync(from, to, constants.COPYFILE_FICLONE)
}

/** Replaces a packed log with a plain log, as its agent does before it writes. */
export function unpackLog(file: string): void {
  replaceFile(plainName(file), (draft) => copyPlainly(file, draft))
  rmSync(file)
}

function edit(file: string, change: (descriptor: number) => void): void {
  if (isPacked(file)) unpackLog(file)
  const descriptor = openSync(plainName(file), 'r+')
  try {
    change(descriptor)
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

/** A disk that is nearly full takes part of a write, and fails only the next one. */
function writeAt(descriptor: number, bytes: Buffer, position: number): void {
  for (let done = 0; done < bytes.length; )
    done += writeSync(descriptor, bytes, done, bytes.length - done, position + done)
}

/** Gives `to` the whole lines of `from`, atomically. The new file is never packed. */
export function replaceLog(from: string, to: string): void {
  replaceFile(plainName(to), (draft) => {
    copyPlainly(from, draft)
    const end = withLog(draft, (log) => log.wholeEnd())
    edit(draft, (descriptor) => ftruncateSync(descriptor, end))
  })
}

/** Appends the store's further whole lines to a copy that the store begins with. */
export function extendLog(store: Log, copy: Log): void {
  const [from, until] = [copy.wholeEnd(), store.wholeEnd()]
  if (until <= from) return
  edit(copy.file, (descriptor) => {
    if (copy.size > from) ftruncateSync(descriptor, from)
    for (const [position, bytes] of store.blocks(from, until)) writeAt(descriptor, bytes, position)
  })
}

/**
 * Gives the store the copy's lines. The file is changed in place, so that it keeps its owner, and an
 * agent that has it open, such as that of a fork's parent, goes on writing to it.
 * @param linesUp see `Verdict`. If so, the store keeps the lines that it has beyond the copy's end.
 */
export function restoreLog(store: Log, copy: Log, from: number, linesUp: boolean): void {
  const end = copy.wholeEnd()
  const keepsTail = linesUp && store.read(end - 1, end).equals(copy.read(end - 1, end))
  edit(store.file, (descriptor) => {
    if (!keepsTail) ftruncateSync(descriptor, linesUp ? Math.min(end, store.size) : from)
    for (const [position, bytes] of copy.blocks(from, end)) writeAt(descriptor, bytes, position)
  })
}

/**
 * Where a log should end for an agent to go on from it safely: before a cut last line, and before
 * zeros that no turn follows. Bookkeeping after such zeros can refer to the lines that were lost.
 */
function soundEnd(log: Log, isContext: IsContext): number {
  let end = log.wholeEnd()
  for (const { start, bytes } of log.linesBackwards(end)) {
    if (parseLine(bytes.toString()).values.some(isContext)) break
    if (bytes.includes(0)) end = start
  }
  return end
}

export function hasLooseEnd(file: string, isContext: IsContext): boolean {
  return withLog(
    file,
    (log) => log.lineStart(log.size) < log.size || soundEnd(log, isContext) < log.size,
  )
}

/** Damage is removed rather than ended with a newline, since some agents stop reading at a damaged line. */
export function trimLooseEnd(file: string, isContext: IsContext): void {
  if (!hasLooseEnd(file, isContext)) return
  const [end, lineStart] = withLog(file, (log): [number, number] => {
    const sound = soundEnd(log, isContext)
    return [sound, log.lineStart(sound)]
  })
  edit(file, (descriptor) => {
    ftruncateSync(descriptor, end)
    if (lineStart < end) writeAt(descriptor, Buffer.of(NEWLINE), end)
  })
}
