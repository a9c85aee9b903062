// Reads on from a position in a JSON Lines transcript, and appends to one.

import { createHash } from 'node:crypto'
import { appendFileSync } from 'node:fs'
import { appendFile } from 'node:fs/promises'
import { writePrivateFile } from '../../base/files'
import type { Entry, Reading, Step, StoredSession } from '../history-contract'
import { withBytes } from './file-bytes'
import { readJsonLines } from './line-reader'
import { type Fields, fieldsOf } from './loose-json'

const FINGERPRINT_BYTES = 2048
const DAMAGED: Entry = { role: 'note', text: 'A damaged line is left out here.' }
const CUT: Entry = {
  role: 'note',
  text: 'The compressed file is cut short or damaged here. All that came after is missing.',
}

function looksLikeAnswer(line: Fields): boolean {
  return [line, ...Object.values(line)].some((part) => fieldsOf(part).role === 'assistant')
}

/** One step for each line. Empty entries are left out, and a damaged line becomes a note. */
export function* readLines(
  file: string,
  from: number,
  interpret: (line: Record<string, unknown>) => Reading | null,
): Generator<Step> {
  for (const { position, end, values, isDamaged, isCut } of readJsonLines(file, from)) {
    const step: Step = { position, end, entries: isDamaged ? [isCut ? CUT : DAMAGED] : [] }
    const readings = values.map((line) => interpret(line))
    if (isCut) step.isCut = true
    else if (isDamaged) step.isDamaged = true
    if (!readings.some(Boolean)) step.passedOver = values.some(looksLikeAnswer) ? 'answer' : 'other'
    for (const reading of readings) {
      step.entries?.push(
        ...(reading?.entries ?? []).filter(({ tool, text }) => tool || text.trim()),
      )
      step.time = reading?.time ?? step.time
      if (reading?.facts) step.facts = { ...step.facts, ...reading.facts }
    }
    yield step
  }
}

/** Hashes only the file's start and the bytes just before `position`: agents append, or rewrite all. */
export function fileFingerprint({ file }: Pick<StoredSession, 'file'>, position: number): string {
  const hash = createHash('sha1')
  const length = Math.min(FINGERPRINT_BYTES, position)
  withBytes(file, ({ read }) => {
    for (const start of [0, position - length]) hash.update(read(start, start + length))
  })
  return hash.digest('base64')
}

/** False after a crash that cut the last line. */
function endsWithNewline(file: string): boolean {
  return withBytes(file, ({ size, read }) => size === 0 || read(size - 1, size).toString() === '\n')
}

/** Adds a value to a transcript on a line of its own, even after a cut line. */
export function appendLine(file: string, value: object): Promise<void> {
  return appendFile(file, `${endsWithNewline(file) ? '' : '\n'}${JSON.stringify(value)}\n`)
}

/** The lines that start before byte `end`. Damaged ones are left out. */
export function allLines(file: string, end = Infinity): Fields[] {
  const lines: Fields[] = []
  for (const { position, values } of readJsonLines(file, 0)) {
    if (position >= end) break
    lines.push(...values)
  }
  return lines
}

export function writeTranscript(file: string, lines: object[]): void {
  writePrivateFile(
    file,
    Buffer.concat(lines.map((line) => Buffer.from(`${JSON.stringify(line)}\n`))),
  )
}

/** As `appendLine`, and on the disk when it returns. */
export function appendLineSync(file: string, value: object): void {
  appendFileSync(file, `${endsWithNewline(file) ? '' : '\n'}${JSON.stringify(value)}\n`, {
    flush: true,
  })
}
