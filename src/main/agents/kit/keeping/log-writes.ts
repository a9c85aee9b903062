// Every write to a log, in a copy or in a store. Each is synced, and a failed one loses no line.
import {
  closeSync,
  constants,
  copyFileSync,
  fsyncSync,
  ftruncateSync,
  openSync,
  statSync,
  writeSync,
} from 'node:fs'
import { replaceFile } from '../../../base/files'
import { type Log, NEWLINE, withLog } from './log-bytes'

function edit(file: string, change: (descriptor: number) => void): void {
  const descriptor = openSync(file, 'r+')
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

/** Gives `to` the whole lines of `from`, atomically. */
export function replaceLog(from: string, to: string): void {
  replaceFile(to, (draft) => {
    copyFileSync(from, draft, constants.COPYFILE_FICLONE)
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
 * @param linesUp see `Verdict`. If so, the store keeps what it has where the copy has zeros or ends.
 */
export function restoreLog(store: Log, copy: Log, from: number, linesUp: boolean): void {
  const end = copy.wholeEnd()
  const keepsTail = linesUp && store.read(end - 1, end).equals(copy.read(end - 1, end))
  edit(store.file, (descriptor) => {
    if (!keepsTail) ftruncateSync(descriptor, linesUp ? Math.min(end, store.size) : from)
    for (const [position, kept] of copy.blocks(from, end)) {
      const stored = linesUp && kept.includes(0) ? store.read(position, position + kept.length) : []
      for (const [index, byte] of stored.entries()) kept[index] ||= byte
      writeAt(descriptor, kept, position)
    }
  })
}

/**
 * Has a log end with a whole line, since an agent would glue its next line to a cut one. The cut line
 * is removed rather than ended, since some agents stop reading at a damaged line.
 */
export function endWithWholeLine(file: string): void {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return
  withLog(file, (log) => {
    if (log.lineStart(log.size) === log.size) return
    const end = log.wholeEnd()
    edit(file, (descriptor) => {
      if (end < log.size) ftruncateSync(descriptor, end)
      else writeAt(descriptor, Buffer.of(NEWLINE), end)
    })
  })
}
