// Parcels on their way to or from this machine, piece by piece. None outlasts the host.
import { constants } from 'node:fs'
import { mkdir, open, readdir, rm, stat, statfs } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { deflateRaw, inflateRaw } from 'node:zlib'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import type { Params } from '../../../shared/protocol/methods'
import { PARCEL_PIECE_BYTES } from '../../../shared/protocol/moves'

const [deflate, inflate] = [promisify(deflateRaw), promisify(inflateRaw)]
/** A sender that lost its link cannot clear up after itself. */
const ABANDONED_MS = 3_600_000
/** The parcel, its files, and their copies in the agent's store and among the kept copies. */
const ROOM_NEEDED = 4

export class ParcelFiles {
  private readonly cleared: Promise<unknown>

  constructor(private readonly folder: string) {
    this.cleared = rm(folder, { recursive: true, force: true }).catch(() => {})
  }

  /** A scratch folder that goes with the parcel. */
  async folderOf(parcel: string): Promise<string> {
    await this.cleared
    const folder = join(this.folder, parcel)
    if (await mkdir(folder, { recursive: true, mode: 0o700 })) await this.sweep()
    return folder
  }

  async fileOf(parcel: string): Promise<string> {
    return join(await this.folderOf(parcel), 'parcel')
  }

  async read({ parcel, offset }: Params<'parcel.read'>): Promise<string> {
    const file = await open(join(this.folder, parcel, 'parcel'), 'r')
    const { buffer, bytesRead } = await file
      .read(Buffer.alloc(PARCEL_PIECE_BYTES), { position: offset })
      .finally(() => file.close())
    return (await deflate(buffer.subarray(0, bytesRead), { level: 1 })).toString('base64')
  }

  async write({ parcel, size, offset, piece }: Params<'parcel.write'>): Promise<void> {
    try {
      const bytes = await inflate(Buffer.from(piece, 'base64'), {
        maxOutputLength: PARCEL_PIECE_BYTES,
      })
      if (offset + bytes.length > size) throw new Error('it is longer than it says')
      const path = await this.fileOf(parcel)
      if (offset === 0) await this.requireRoom(size)
      const file = await open(path, constants.O_WRONLY | constants.O_CREAT, 0o600)
      const { bytesWritten } = await file
        .write(bytes, 0, bytes.length, offset)
        .finally(() => file.close())
      if (bytesWritten < bytes.length) throw new Error('the disk is full')
    } catch (error) {
      throw new HostError(
        'failed',
        `The parcel could not be stored in ${this.folder}: ${messageOf(error)}.`,
      )
    }
  }

  discard(parcel: string): Promise<void> {
    return rm(join(this.folder, parcel), { recursive: true, force: true, maxRetries: 3 })
  }

  private async requireRoom(size: number): Promise<void> {
    const { bavail, bsize } = await statfs(this.folder)
    const mib = (bytes: number): number => Math.ceil(bytes / 2 ** 20)
    if (bavail * bsize < ROOM_NEEDED * size)
      throw new Error(
        `that disk has ${Math.floor((bavail * bsize) / 2 ** 20)} MiB free, and ${mib(ROOM_NEEDED * size)} MiB are needed`,
      )
  }

  private async sweep(): Promise<void> {
    for (const name of await readdir(this.folder)) {
      const stats = await stat(join(this.folder, name, 'parcel')).catch(() => null)
      if (stats && Date.now() - stats.mtimeMs > ABANDONED_MS) await this.discard(name)
    }
  }
}
