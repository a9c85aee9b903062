export interface PatchLine {
  kind: 'hunk' | 'added' | 'removed' | 'same' | 'note'
  text: string
  /** Line numbers before and after the change. */
  before?: number
  after?: number
}

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@ ?(.*)/s
const HEADER_NOTES = /^(Binary files|(old|new) mode|rename (from|to)) /

/** One file's unified diff, as git prints it. */
export function parsePatch(patch: string): PatchLine[] {
  const lines: PatchLine[] = []
  let [before, after, isInHunk] = [0, 0, false]
  for (const line of patch.split('\n').slice(0, -1)) {
    const hunk = HUNK.exec(line)
    const text = line.slice(1).replace(/\r$/, '')
    if (hunk) {
      ;[before, after, isInHunk] = [Number(hunk[1]), Number(hunk[2]), true]
      lines.push({ kind: 'hunk', text: hunk[3] ?? '' })
    } else if (line.startsWith('diff ')) isInHunk = false
    else if (!isInHunk)
      lines.push(...(HEADER_NOTES.test(line) ? [{ kind: 'note' as const, text: line }] : []))
    else if (line.startsWith('+')) lines.push({ kind: 'added', text, after: after++ })
    else if (line.startsWith('-')) lines.push({ kind: 'removed', text, before: before++ })
    else if (line.startsWith('\\')) lines.push({ kind: 'note', text: text.trim() })
    else lines.push({ kind: 'same', text, before: before++, after: after++ })
  }
  return lines
}
