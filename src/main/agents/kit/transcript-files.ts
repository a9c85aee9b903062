// The parts of History that are the same for every agent with one file for each transcript.

import { createHash } from 'node:crypto'
import {
  closeSync,
  constants,
  copyFileSync,
  openSync,
  readdirSync,
  readSync,
  statSync,
} from 'node:fs'
import { join, relative } from 'node:path'
import { messageOf } from '../../../shared/protocol/messages'
import { replaceFile, syncFile } from '../../base/files'
import type { Entry, Reading, Step, StoredSession, StoreScan } from '../history-contract'
import { namesIn, unlessMissing } from './files'
import { readJsonLines } from './line-reader'

const FINGERPRINT_BYTES = 2048
const DAMAGED: Entry = { role: 'note', text: 'A damaged line is left out here.' }

/** Collects a store's transcripts. What cannot be read is named, and hides nothing else. */
export class FileScan implements StoreScan {
  readonly sessions: StoredSession[] = []
  readonly problems: string[] = []

  attempt<T>(read: () => T): T | null {
    try {
      return unlessMissing(read)
    } catch (error) {
      this.problems.push(messageOf(error))
      return null
    }
  }

  namesIn(folder: string): string[] {
    return this.attempt(() => namesIn(folder)) ?? []
  }

  add(file: string, id: string, details: Pick<StoredSession, 'kind' | 'facts'> = {}): void {
    const stats = this.attempt(() => statSync(file))
    if (!stats?.isFile()) return
    const { size, mtimeMs, ctimeMs } = stats
    const stamp = `${size} ${mtimeMs} ${ctimeMs}`
    this.sessions.push({ ids: [id], file, stamp, extent: size, changedAt: mtimeMs, ...details })
  }
}

export function* readLines(
  file: string,
  from: number,
  interpret: (line: Record<string, unknown>) => Reading | null,
): Generator<Step> {
  for (const { position, end, values, isDamaged } of readJsonLines(file, from)) {
    const step: Step = { position, end, entries: isDamaged ? [DAMAGED] : [] }
    for (const reading of values.map(interpret)) {
      step.entries?.push(...(reading?.entries ?? []).filter((one) => one.tool || one.text.trim()))
      step.time = reading?.time ?? step.time
      if (reading?.facts) step.facts = { ...step.facts, ...reading.facts }
    }
    yield step
  }
}

/** Of the file's start and of what lies just before `position`: agents append, or rewrite whole. */
export function fileFingerprint({ file }: Pick<StoredSession, 'file'>, position: number): string {
  const hash = createHash('sha1')
  const buffer = Buffer.alloc(Math.min(FINGERPRINT_BYTES, position))
  const descriptor = openSync(file, 'r')
  try {
    for (const start of [0, position - buffer.length]) {
      hash.update(buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, start)))
    }
  } finally {
    closeSync(descriptor)
  }
  return hash.digest('base64')
}

/** False after a crash that cut the last line. */
export function endsItsLine(file: string): boolean {
  const last = Buffer.from('\n')
  const descriptor = openSync(file, 'r')
  try {
    readSync(descriptor, last, 0, 1, Math.max(0, statSync(file).size - 1))
  } finally {
    closeSync(descriptor)
  }
  return last.toString() === '\n'
}

function copyFile(from: string, to: string): void {
  const [source, target] = [statSync(from), statSync(to, { throwIfNoEntry: false })]
  if (target?.size === source.size && target.mtimeMs > source.ctimeMs) return
  replaceFile(to, (draft) => {
    // The copy gets today's date, or the agent's clean-up would take it again at once.
    copyFileSync(from, draft, constants.COPYFILE_FICLONE)
    syncFile(draft)
  })
}

/** Copies files and folders of one store to the same places in another. Missing ones are skipped. */
export function copyWithin(paths: string[], fromStore: string, toStore: string): void {
  for (const path of paths) {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (stats?.isFile()) copyFile(path, join(toStore, relative(fromStore, path)))
    if (!stats?.isDirectory()) continue
    const inside = readdirSync(path, { withFileTypes: true }).filter((one) => !one.isSymbolicLink())
    copyWithin(
      inside.map(({ name }) => join(path, name)),
      fromStore,
      toStore,
    )
  }
}
