// The moves that have been begun and not yet settled on both machines. It outlasts a crash.
import * as z from 'zod'
import { parseJson, textOrEmpty } from '../../agents/kit/files'
import { writePrivateFile } from '../../base/files'

const entrySchema = z.object({
  move: z.string(),
  paneId: z.string(),
  title: z.string(),
  from: z.string(),
  to: z.string(),
  /**
   * `open`: only the source knows whether it has released the pane. `given-up`: it has not, and never
   * will. `accepted`: the target has the pane, and the source has yet to forget it.
   */
  stage: z.enum(['open', 'given-up', 'accepted']),
})
export type Entry = z.infer<typeof entrySchema>

const journalSchema = z.object({ version: z.literal(1), moves: z.array(entrySchema) })

export class Journal {
  private entries: Entry[]

  constructor(private readonly file: string) {
    this.entries = parseJson(textOrEmpty(file), journalSchema)?.moves ?? []
  }

  get all(): readonly Entry[] {
    return this.entries
  }

  /** Throws, having changed nothing, if the disk refuses. */
  put(entry: Entry): Entry {
    this.write([...this.entries.filter(({ move }) => move !== entry.move), entry])
    return entry
  }

  remove({ move }: Entry): void {
    this.write(this.entries.filter((entry) => entry.move !== move))
  }

  private write(moves: Entry[]): void {
    writePrivateFile(this.file, JSON.stringify({ version: 1, moves }))
    this.entries = moves
  }
}
