// Reprise syncs a store before it copies it, so a cut alone seldom leaves work for a mend. This does what a
// drive that ignores a sync would, to agents that keep their transcripts in files.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { filesHolding } from '../files'

/** From the middle of the turn's prompt to its end, each transcript is cut off or filled with zeros. */
export function damageTranscripts(store: string, word: string, how: 'cut' | 'zeros'): void {
  const transcripts = filesHolding(store, `noted ${word}`).filter((file) => file.endsWith('.jsonl'))
  for (const file of transcripts) {
    const bytes = readFileSync(file)
    const from = bytes.indexOf(word)
    writeFileSync(file, how === 'cut' ? bytes.subarray(0, from) : bytes.fill(0, from), {
      flush: true,
    })
  }
}

/** Rises when a mend begins, since the damaged files are set aside first. */
export function countSetAside(kept: string): number {
  const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : [])
  return namesIn(kept).flatMap((copy) => namesIn(join(kept, copy, 'aside'))).length
}
