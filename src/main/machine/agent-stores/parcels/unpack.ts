// Brings a folder of files up to a parcel. The parcel is checked whole before anything is written, and
// is then applied in a way that can be repeated, so a crash leaves the old files or, in the end, the new.
import {
  constants,
  existsSync,
  fsyncSync,
  ftruncateSync,
  renameSync,
  rmSync,
  statSync,
  writeSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import * as z from 'zod'
import { describeIssues } from '../../../../shared/protocol/fields'
import { MAX_PARCEL_BYTES, MAX_PARCEL_GIB } from '../../../../shared/protocol/moves'
import { parseJson, textOrEmpty } from '../../../agents/kit/files'
import { syncFoldersAbove } from '../../../agents/kit/keeping/sync-files'
import { makePrivateFolder, syncFile, syncFolder, writePrivateFile } from '../../../base/files'
import {
  BLOCK_BYTES,
  digestOfBlocks,
  digestOfFile,
  eachBlock,
  type Header,
  hashOfBlock,
  headerSchema,
  lengthOfBlock,
  MAX_HEADER_BYTES,
  readAt,
  withFile,
} from './parcel-format'

const labelSchema = z.object({ digest: z.string(), manifest: z.unknown() })
export type Label = z.infer<typeof labelSchema>

/** A place has `files`, their `label.json`, and while one is being applied, `pending.parcel`. */
export const filesIn = (place: string): string => join(place, 'files')
const labelIn = (place: string): string => join(place, 'label.json')
const pendingIn = (place: string): string => join(place, 'pending.parcel')

function refusal(cause: string): Error {
  return new Error(`The parcel was refused, and nothing of it was used: ${cause}.`)
}

/** @returns the header, and where its blocks begin */
function readHeader(parcel: number): { header: Header; start: number } {
  let line: Buffer = Buffer.alloc(0)
  for (let length = 64 * 1024; !line.includes('\n') && length <= MAX_HEADER_BYTES; length *= 4)
    line = readAt(parcel, 0, length)
  const end = line.indexOf('\n')
  const value = end < 0 ? null : parseJson(line.toString('utf8', 0, end), z.unknown())
  const read = headerSchema.safeParse(value)
  if (!read.success)
    throw refusal(value ? describeIssues(read.error) : 'it has no list of contents')
  return { header: read.data, start: end + 1 }
}

type UseBlock = (block: Buffer, index: number) => void

function eachChange(
  file: string,
  use: (change: Header['changed'][number], eachNewBlock: (use: UseBlock) => void) => void,
): void {
  withFile(file, 'r', (parcel) => {
    let { header, start } = readHeader(parcel)
    for (const change of header.changed) {
      use(change, (useBlock) => {
        for (const index of change.blocks) {
          const length = lengthOfBlock(index, change.size)
          if (length <= 0) throw refusal(`it has a block past the end of ${change.path}`)
          useBlock(readAt(parcel, start, length), index)
          start += length
        }
      })
    }
  })
}

function check(file: string, place: string, expected: { size: number; digest: string }): void {
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0
  if (size !== expected.size) throw refusal(`it is cut, with ${size} of ${expected.size} bytes`)
  if (digestOfFile(file) !== expected.digest) throw refusal('it was damaged on its way')
  const { base, changed } = withFile(file, 'r', readHeader).header
  if (base !== null && base !== readLabel(place)?.digest)
    throw refusal('it builds on a parcel that is not here')
  if (changed.reduce((sum, change) => sum + change.size, 0) > MAX_PARCEL_BYTES)
    throw refusal(`its files are over the limit of ${MAX_PARCEL_GIB} GiB`)
  const paths = new Set(changed.map(({ path }) => path))
  const isUnderFile = (path: string): boolean =>
    path.includes('/') && (paths.has(dirname(path)) || isUnderFile(dirname(path)))
  if (paths.size < changed.length || [...paths].some(isUnderFile))
    throw refusal('it names one path twice')

  eachChange(file, ({ path, size, digest }, eachNewBlock) => {
    const hashes: string[] = []
    const present = join(filesIn(place), path)
    if (base !== null && existsSync(present))
      eachBlock(present, (block) => hashes.push(hashOfBlock(block)))
    eachNewBlock((block, index) => {
      hashes[index] = hashOfBlock(block)
    })
    if (digestOfBlocks(hashes.slice(0, Math.ceil(size / BLOCK_BYTES))) !== digest)
      throw refusal(`${path} would not come out as it was sent`)
  })
}

function applyPending(place: string): void {
  const [pending, folder] = [pendingIn(place), filesIn(place)]
  if (!existsSync(pending)) return
  const { base, manifest, removed, changed } = withFile(pending, 'r', readHeader).header
  for (const gone of base === null ? [folder] : removed.map((path) => join(folder, path)))
    rmSync(gone, { recursive: true, force: true })
  eachChange(pending, ({ path, size }, eachNewBlock) => {
    makePrivateFolder(dirname(join(folder, path)))
    withFile(join(folder, path), constants.O_RDWR | constants.O_CREAT, (target) => {
      eachNewBlock((block, index) => {
        for (let done = 0; done < block.length; )
          done += writeSync(target, block, done, block.length - done, index * BLOCK_BYTES + done)
      })
      ftruncateSync(target, size)
      fsyncSync(target)
    })
  })
  syncFoldersAbove(
    changed.map(({ path }) => join(folder, path)),
    place,
  )
  writePrivateFile(labelIn(place), JSON.stringify({ digest: digestOfFile(pending), manifest }))
  rmSync(pending)
}

function readLabel(place: string): Label | null {
  return parseJson(textOrEmpty(labelIn(place)), labelSchema)
}

/** What a place holds, once any parcel that a crash interrupted has been applied. */
export function labelOfPlace({ place }: { place: string }): Label | null {
  applyPending(place)
  return readLabel(place)
}

/** Checks a parcel, and changes nothing. @returns its manifest */
export function checkParcel(request: {
  file: string
  place: string
  size: number
  digest: string
}): unknown {
  applyPending(request.place)
  check(request.file, request.place, request)
  return withFile(request.file, 'r', readHeader).header.manifest
}

/** Only for a parcel that `checkParcel` has just taken. The parcel's file is used up. */
export function applyParcel({ file, place }: { file: string; place: string }): void {
  makePrivateFolder(place)
  syncFile(file)
  renameSync(file, pendingIn(place))
  for (const folder of [place, dirname(place), dirname(dirname(place))]) syncFolder(folder)
  applyPending(place)
}
