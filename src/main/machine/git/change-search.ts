// Finds a text among the lines that a checkout has added or removed.
import { join } from 'node:path'
import type { Result } from '../../../shared/protocol/methods'
import { parsePatch } from '../../../shared/text/patch'
import { decodeText } from '../../base/text'
import { MAX_FILES, textOfNewFile } from './changes'
import { type Comparison, newFiles, PLAIN_DIFF, revisionsOf } from './comparison'
import type { Checkout } from './git'

type Found = Result<'git.search'>

const MAX_MATCHES = 1000
const ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  t: '\t',
  n: '\n',
  v: '\v',
  f: '\f',
  r: '\r',
}

/** From a patch's `+++` line, or for a deleted file its `---` line. Git quotes odd names as C does. */
function pathIn(patch: string): string | undefined {
  const header = patch.slice(0, patch.indexOf('\n@@'))
  const [, quote, path] =
    [...header.matchAll(/^(?:---|\+\+\+) ("?)[ab]\/(.*?)\1\t?$/gm)].at(-1) ?? []
  if (!quote) return path
  return path?.replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
  )
}

export async function searchChanges(
  { git, root }: Checkout,
  comparison: Comparison,
  text: string,
): Promise<Found> {
  const wanted = text.toLowerCase()
  const has = (some: string): boolean => some.toLowerCase().includes(wanted)
  const matches: Found['matches'] = []
  const whole = await git.output([...PLAIN_DIFF, '--unified=0', ...revisionsOf(comparison), '--'])
  for (const patch of whole.split(/(?<=\n)(?=diff --git )/).filter(has)) {
    const path = pathIn(patch)
    if (!path) continue
    for (const change of parsePatch(patch).hunks.flatMap(({ changes }) => changes)) {
      if (change.type !== 'normal' && has(change.content))
        matches.push({
          path,
          side: change.type === 'insert' ? 'new' : 'old',
          line: change.lineNumber,
        })
    }
  }
  for (const path of comparison.to ? [] : (await newFiles(git)).slice(0, MAX_FILES)) {
    const bytes = await textOfNewFile(join(root, path))
    for (const [index, line] of (bytes ? decodeText(bytes).split('\n') : []).entries())
      if (has(line)) matches.push({ path, side: 'new', line: index + 1 })
  }
  matches.sort((a, b) => (a.path === b.path ? 0 : a.path < b.path ? -1 : 1))
  return { matches: matches.slice(0, MAX_MATCHES), truncated: matches.length > MAX_MATCHES }
}
