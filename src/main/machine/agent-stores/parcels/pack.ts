// Writes a parcel. This reads whole transcripts, and so runs only in a helper process.
import { rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import * as z from 'zod'
import { MAX_PARCEL_BYTES, MAX_PARCEL_GIB } from '../../../../shared/protocol/moves'
import { filesUnder } from '../../../agents/kit/copy-files'
import { namesIn, parseJson, textOrEmpty } from '../../../agents/kit/files'
import { makePrivateFolder } from '../../../base/files'
import {
  BLOCK_BYTES,
  digestOfBlocks,
  digestOfFile,
  eachBlock,
  type Header,
  hashOfBlock,
  readAt,
  withFile,
} from './parcel-format'

/** The hashes of each file's blocks. */
const inventorySchema = z.array(z.tuple([z.string(), z.array(z.string())]))

export interface PackRequest {
  file: string
  manifest: unknown
  /** Folders, by the name that each has in the parcel. */
  folders: Record<string, string>
  /** The parcel that the receiver has. */
  base: string | null
  /** Where the inventories of the last parcels are kept, so that the next can build on one. */
  inventories: string | null
}

/** SQLite makes its shared memory again, and a draft is no part of a session. */
function isCarried(file: string): boolean {
  return !/(-shm|\.part)$/.test(file) && !(file.endsWith('-wal') && statSync(file).size === 0)
}

function filesOf(folders: PackRequest['folders']): Map<string, string> {
  const named = Object.entries(folders).flatMap(([name, folder]) =>
    filesUnder([folder])
      .filter(isCarried)
      .map((file): [string, string] => [
        [name, ...relative(folder, file).split(sep)].join('/'),
        file,
      ]),
  )
  return new Map(named)
}

export function packParcel(request: PackRequest): { size: number; digest: string } {
  const { file, manifest, inventories } = request
  const known =
    inventories &&
    request.base &&
    parseJson(textOrEmpty(join(inventories, request.base)), inventorySchema)
  const before = new Map(known || [])
  const files = filesOf(request.folders)
  if (
    [...files.values()].reduce((sum, source) => sum + statSync(source).size, 0) > MAX_PARCEL_BYTES
  )
    throw new Error(`Its conversation and commits are over the limit of ${MAX_PARCEL_GIB} GiB.`)

  const now = new Map<string, string[]>()
  const changed: Header['changed'] = []
  for (const [path, source] of files) {
    const hashes: string[] = []
    eachBlock(source, (block) => hashes.push(hashOfBlock(block)))
    now.set(path, hashes)
    const earlier = before.get(path)
    const blocks = [...hashes.keys()].filter((index) => hashes[index] !== earlier?.[index])
    if (blocks.length > 0 || hashes.length !== earlier?.length)
      changed.push({ path, size: statSync(source).size, digest: digestOfBlocks(hashes), blocks })
  }
  const removed = [...before.keys()].filter((path) => !now.has(path))
  const header: Header = {
    version: 1,
    base: known ? request.base : null,
    manifest,
    changed,
    removed,
  }

  makePrivateFolder(dirname(file))
  withFile(file, 'w', (parcel) => {
    writeFileSync(parcel, `${JSON.stringify(header)}\n`)
    for (const { path, blocks } of changed) {
      withFile(files.get(path) ?? '', 'r', (source) => {
        for (const index of blocks)
          writeFileSync(parcel, readAt(source, index * BLOCK_BYTES, BLOCK_BYTES))
      })
    }
  })
  const digest = digestOfFile(file)
  if (inventories) {
    makePrivateFolder(inventories)
    // The base stays, in case this parcel never arrives. One that a power cut loses costs a whole parcel.
    for (const name of namesIn(inventories))
      if (name !== request.base) rmSync(join(inventories, name))
    writeFileSync(join(inventories, digest), JSON.stringify([...now]), { mode: 0o600 })
  }
  return { size: statSync(file).size, digest }
}
