// A parcel is one file: a line of JSON, and then the blocks that the line lists, in its order. It has
// a whole set of files, or only the blocks that differ from an earlier parcel, its base.
import { createHash } from 'node:crypto'
import { closeSync, openSync, readSync } from 'node:fs'
import * as z from 'zod'
import { digest } from '../../../../shared/protocol/move-schemas'
import { MAX_PARCEL_BYTES } from '../../../../shared/protocol/moves'

/** A few pages of SQLite, so that a turn in a database changes few blocks too. */
export const BLOCK_BYTES = 16 * 1024
export const MAX_HEADER_BYTES = 64 * 1024 * 1024
const MAX_FILES = 100_000

/** Each part is a plain name on every system: no `..`, no drive, no backslash, and no device of Windows. */
function isInside(path: string): boolean {
  const isPlain = (part: string): boolean =>
    !/^\.*$|[\\\0]/.test(part) &&
    !(
      process.platform === 'win32' &&
      /[:*?"<>|]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(part)
    )
  return path.split('/').every(isPlain)
}

const innerPath = z
  .string()
  .max(1024)
  .refine(isInside, {
    error: ({ input }) => `${JSON.stringify(input)} is a path outside the parcel's place`,
  })

export const headerSchema = z.object({
  version: z.literal(1),
  base: digest.nullable(),
  /** What the files are of. It is stored with them. */
  manifest: z.unknown(),
  changed: z
    .array(
      z.object({
        path: innerPath,
        size: z.int().min(0).max(MAX_PARCEL_BYTES),
        /** Of the whole file, as `digestOfBlocks` makes it. */
        digest,
        blocks: z.array(z.int().min(0)),
      }),
    )
    .max(MAX_FILES),
  removed: z.array(innerPath).max(MAX_FILES),
})
export type Header = z.infer<typeof headerSchema>

export function hashOfBlock(block: Uint8Array): string {
  return createHash('sha1').update(block).digest('base64').slice(0, 16)
}

export function digestOfBlocks(hashes: string[]): string {
  return createHash('sha256').update(hashes.join('')).digest('hex')
}

export function lengthOfBlock(index: number, fileSize: number): number {
  return Math.min(BLOCK_BYTES, fileSize - index * BLOCK_BYTES)
}

export function withFile<T>(
  path: string,
  flags: string | number,
  use: (descriptor: number) => T,
): T {
  const descriptor = openSync(path, flags, 0o600)
  try {
    return use(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

/** Shorter where the file ends. */
export function readAt(descriptor: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length)
  return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position))
}

export function eachBlock(
  path: string,
  use: (block: Buffer, index: number) => void,
  bytes = BLOCK_BYTES,
): void {
  withFile(path, 'r', (descriptor) => {
    for (let index = 0; ; index++) {
      const block = readAt(descriptor, index * bytes, bytes)
      if (block.length === 0) return
      use(block, index)
    }
  })
}

export function digestOfFile(path: string): string {
  const hash = createHash('sha256')
  eachBlock(path, (block) => hash.update(block), 64 * BLOCK_BYTES)
  return hash.digest('hex')
}
