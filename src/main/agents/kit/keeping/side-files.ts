// A side file is any file of a session that is not a log. Agents write such files anew each time.
import { readFileSync, statSync } from 'node:fs'
import * as z from 'zod'
import { decodeText } from '../../../base/text'
import type { Care } from '../../keeping-contract'
import { copyFile, isCopied } from '../copy-files'
import { parseJson } from '../files'

const Document = z.union([z.object({}), z.array(z.unknown())])

/** `shorter` may be a cut, or an edit that only took the end away. */
export type Harm = 'none' | 'shorter' | 'broken'

function isJson(bytes: Buffer): boolean {
  return parseJson(decodeText(bytes), Document) !== null
}

/** What has happened to `file`, given a good earlier version of it. */
export function harmTo(file: string, earlier: string): Harm {
  const [now, before] = [readFileSync(file), readFileSync(earlier)]
  if (now.equals(before) || before.every((byte) => byte === 0)) return 'none'
  if (file.endsWith('.json') && isJson(before)) return isJson(now) ? 'none' : 'broken'
  // Only a binary file has zeros of its own.
  const isZeroed = before.includes(0) ? now.every((byte) => byte === 0) : now.includes(0)
  if (now.length > 0 && isZeroed) return 'broken'
  const isRemnant =
    now.length <= before.length && now.every((byte, at) => !byte || byte === before[at])
  return isRemnant ? 'shorter' : 'none'
}

/** Replaces the copy, unless the store's file is the same or is harmed. */
export function keepSideFile(file: string, copy: string, care: Care): void {
  if (statSync(copy, { throwIfNoEntry: false })) {
    const isSame =
      care === 'quick' ? isCopied(file, copy) : readFileSync(file).equals(readFileSync(copy))
    if (isSame || harmTo(file, copy) !== 'none') return
  }
  copyFile(file, copy)
}
