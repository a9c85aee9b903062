// Which host is this machine's standby. It is in the state folder, beside the id by which that host knows this one.
import * as z from 'zod'
import { randomId } from '../../../shared/protocol/pane'
import { parseJson, textOrEmpty } from '../../agents/kit/files'
import { writePrivateFile } from '../../base/files'

const choiceSchema = z.object({
  version: z.literal(1),
  machine: z.string(),
  host: z.string().nullable(),
  only: z.array(z.string()).nullable(),
  /** Earlier standbys that were out of reach when their copies were to be removed. */
  toClear: z.array(z.string()),
  /** What the standby had of each pane when it last said so, for the time in which it cannot be asked. */
  copied: z.record(z.string(), z.object({ stamp: z.string(), at: z.number() })),
})
type Choice = z.infer<typeof choiceSchema>

export class StandbyChoice {
  current: Choice

  constructor(private readonly file: string) {
    const none: Choice = {
      version: 1,
      machine: randomId('m'),
      host: null,
      only: null,
      toClear: [],
      copied: {},
    }
    this.current = parseJson(textOrEmpty(file), choiceSchema) ?? none
  }

  change(patch: Partial<Choice>): void {
    const changed = { ...this.current, ...patch }
    writePrivateFile(this.file, JSON.stringify(changed))
    this.current = changed
  }
}
