// One file's unified diff, as git prints it, in the shape that react-diff-view draws. That library's
// own parser splits a header at its spaces and quotes, and so fails on odd file names.

export type Change =
  | { type: 'insert'; isInsert: true; content: string; lineNumber: number }
  | { type: 'delete'; isDelete: true; content: string; lineNumber: number }
  | {
      type: 'normal'
      isNormal: true
      content: string
      oldLineNumber: number
      newLineNumber: number
    }

export interface Hunk {
  /** The `@@` line. */
  content: string
  oldStart: number
  oldLines: number
  newStart: number
  newLines: number
  changes: Change[]
}

export interface Patch {
  /** What git says besides the lines, such as a change of mode. */
  notes: string[]
  hunks: Hunk[]
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/
const NOTE = /^(Binary files|(old|new) mode) /

export function parsePatch(text: string): Patch {
  const patch: Patch = { notes: [], hunks: [] }
  let hunk: Hunk | null = null
  let [old, current] = [0, 0]
  for (const line of text.split('\n').slice(0, -1)) {
    const header = HUNK.exec(line)
    const content = line.slice(1).replace(/\r$/, '')
    if (header) {
      const [oldStart = 0, oldLines = 0, newStart = 0, newLines = 0] = header
        .slice(1)
        .map((part) => Number(part ?? 1))
      hunk = { content: line, oldStart, oldLines, newStart, newLines, changes: [] }
      patch.hunks.push(hunk)
      ;[old, current] = [oldStart, newStart]
    } else if (line.startsWith('diff ')) hunk = null
    else if (!hunk) patch.notes.push(...(NOTE.test(line) ? [line] : []))
    else if (line.startsWith('+'))
      hunk.changes.push({ type: 'insert', isInsert: true, content, lineNumber: current++ })
    else if (line.startsWith('-'))
      hunk.changes.push({ type: 'delete', isDelete: true, content, lineNumber: old++ })
    else if (line.startsWith('\\')) {
      const type = hunk.changes.at(-1)?.type
      if (type !== 'normal')
        patch.notes.push(
          `The ${type === 'delete' ? 'old' : 'new'} file has no line break at its end.`,
        )
    } else {
      const numbers = { oldLineNumber: old++, newLineNumber: current++ }
      hunk.changes.push({ type: 'normal', isNormal: true, content, ...numbers })
    }
  }
  return patch
}

/** Null for a line that this side lacks. */
export function lineOn(side: 'old' | 'new', change: Change): number | null {
  if (change.type === 'normal') return side === 'old' ? change.oldLineNumber : change.newLineNumber
  return (change.type === 'delete') === (side === 'old') ? change.lineNumber : null
}
