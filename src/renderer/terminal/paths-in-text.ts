export interface FilePlace {
  path: string
  line?: number
  column?: number
}

/** `a.ts:3:5`, `a.ts(3,5)` and Python's `"a.py", line 3`. */
const PLACE =
  /((?:\b[A-Za-z]:)?[\p{L}\p{N}_~@+./\\-]+)(?::(\d{1,7})(?::(\d{1,5}))?|\((\d{1,7}), ?(\d{1,5})\)|", line (\d{1,7}))?/gu

/** What may be a file's path. Only its host can tell which really are. */
export function pathsIn(text: string): (FilePlace & { start: number; end: number })[] {
  return [...text.matchAll(PLACE)].flatMap(
    ({ index: start, 0: all, 1: word = '', 2: a, 3: b, 4: c, 5: d, 6: e }) => {
      const line = Number(a ?? c ?? e) || undefined
      // A full stop after it ends the sentence.
      const path = line ? word : word.replace(/\.+$/, '')
      const looksLikeOne =
        /\p{L}/u.test(path) && (line !== undefined || /[./\\]/.test(path)) && !path.startsWith('//')
      return looksLikeOne
        ? {
            path,
            line,
            column: Number(b ?? d) || undefined,
            start,
            end: start + (line ? all : path).length,
          }
        : []
    },
  )
}
