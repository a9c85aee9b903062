// Damage to an agent's transcript, as a power cut or a failing disk leaves it.
import { readFileSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { filesUnder } from './files'
import { expect, type Reprise } from './reprise'

export function claudeTranscript({ machine }: Reprise, sessionId: string): string {
  const files = filesUnder(join(machine.home, '.claude/projects')).filter((file) =>
    file.endsWith(`/${sessionId}.jsonl`),
  )
  expect(files).toHaveLength(1)
  return files[0]
}

/** Cuts a transcript just before the first line that holds the text. */
export function loseTurnsFrom(file: string, text: string): void {
  const bytes = readFileSync(file)
  expect(bytes.includes(text)).toBe(true)
  truncateSync(file, bytes.lastIndexOf('\n', bytes.indexOf(text)) + 1)
}
