import { hasOtherVersion, pickFrom } from '../kit/keeping/evidence'
import type { Shortfall } from '../kit/keeping/layout'
import { nextEntry } from '../kit/pi-family/moving'
import { appendLine } from '../kit/transcript-files'

/** Pi rewrites a transcript of an older format in place, line for line, so a crash can cut that short. */
export function wasMigrated(shortfall: Shortfall): boolean {
  const count = (file: string): number => pickFrom(file, 0, (line) => (line ? [1] : [])).length
  return hasOtherVersion(shortfall, 'version') && count(shortfall.file) >= count(shortfall.copy)
}

/** Writes the line that `/name` writes. Pi resumes from the last line, so its parent must be the tip. */
export async function appendName(file: string, title: string): Promise<void> {
  await appendLine(file, {
    type: 'session_info',
    ...nextEntry(file),
    name: title.replace(/[\r\n]+/g, ' '),
  })
}
