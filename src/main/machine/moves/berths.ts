// What this machine remembers of a pane that has been here: enough to tell, when the pane returns,
// whether its worktree and its session are still as it left them.
import { join } from 'node:path'
import * as z from 'zod'
import type { PaneId } from '../../../shared/protocol/pane'
import { parseJson, textOrEmpty } from '../../agents/kit/files'
import { writePrivateFile } from '../../base/files'

const berthSchema = z.object({
  version: z.literal(1),
  /** The checkout, and a commit of its working tree as it was. */
  tree: z.object({ root: z.string(), commit: z.string() }).nullable(),
  session: z.object({ id: z.string(), mark: z.string() }).nullable(),
  /** The flags that the pane has run with here, which the user has therefore seen. */
  args: z.array(z.string()).nullable(),
  /** The last move by which it came here. */
  accepted: z.string().optional(),
  /** Set while the pane is on another machine. */
  movedTo: z.string().nullable(),
})
export type Berth = z.infer<typeof berthSchema>

const UNKNOWN: Berth = { version: 1, tree: null, session: null, args: null, movedTo: null }

export class Berths {
  constructor(private readonly folder: string) {}

  of(paneId: PaneId): Berth {
    return parseJson(textOrEmpty(this.fileOf(paneId)), berthSchema) ?? UNKNOWN
  }

  change(paneId: PaneId, patch: Partial<Berth>): void {
    writePrivateFile(this.fileOf(paneId), JSON.stringify({ ...this.of(paneId), ...patch }))
  }

  private fileOf(paneId: PaneId): string {
    return join(this.folder, `${paneId}.json`)
  }
}
