import { readFileSync } from 'node:fs'
import { mkdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { PaneId } from '../../../shared/protocol/pane'
import { streamPrivateFile } from '../../base/files'

/** One owner-only file per pane. A power cut may bring back an earlier save, never half of one. */
export class ScrollbackFiles {
  constructor(private readonly folder: string) {}

  read(paneId: PaneId): Uint8Array | undefined {
    try {
      return readFileSync(this.fileOf(paneId))
    } catch {
      return undefined
    }
  }

  async write(paneId: PaneId, saved: Uint8Array): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 })
    await streamPrivateFile(this.fileOf(paneId), saved)
  }

  remove(paneId: PaneId): Promise<void> {
    return rm(this.fileOf(paneId), { force: true })
  }

  private fileOf(paneId: PaneId): string {
    return join(this.folder, `${paneId}.bin`)
  }
}
