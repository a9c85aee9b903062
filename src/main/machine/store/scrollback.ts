import { readFileSync } from 'node:fs'
import { mkdir, rename, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { PaneId } from '../../../shared/protocol/pane'

/** One owner-only file per pane. Unsynced: a lost screen is no lost conversation. */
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
    const draft = `${this.fileOf(paneId)}.part`
    await writeFile(draft, saved, { mode: 0o600 })
    await rename(draft, this.fileOf(paneId))
  }

  remove(paneId: PaneId): Promise<void> {
    return rm(this.fileOf(paneId), { force: true })
  }

  private fileOf(paneId: PaneId): string {
    return join(this.folder, `${paneId}.bin`)
  }
}
