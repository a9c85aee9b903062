// What a parcel says of its pane. It has no variable, no secret and no sign-in.
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import { describeIssues, name, terminalSize } from '../../../shared/protocol/fields'
import { HostError } from '../../../shared/protocol/messages'
import { summarySchema } from '../../../shared/protocol/move-schemas'
import { carriedSchema } from '../git/carry'
import { promptSchema, type Queue } from '../store/prompts'
import { type PaneRecord, paneRecordSchema, sessionSchema } from '../store/records'
import { type Ledger, turnSchema } from '../store/turns'

/** The names of a parcel's folders and files. */
export const IN_PARCEL = {
  store: 'store',
  pane: 'pane',
  bundle: 'repository.bundle',
  screen: 'screen.bin',
  turns: 'turns.json',
  queue: 'queue.json',
}

/** What of a record goes along as it is. */
const keptOfRecord = paneRecordSchema
  .pick({ attention: true, queuePause: true, cutOff: true, handedFrom: true })
  .extend({ name: name.nullable() })

export const belongingsSchema = z.object({
  record: keptOfRecord,
  queue: z.array(promptSchema).max(1000),
  heldText: z.string(),
})
export type Belongings = z.infer<typeof belongingsSchema>

const manifestSchema = z.object({
  summary: summarySchema,
  record: keptOfRecord.extend({ size: terminalSize }),
  /** An id becomes a part of paths. Null for a pane that has had no turn, and for a handover. */
  session: sessionSchema
    .omit({ store: true })
    .extend({ id: z.string().regex(/^\w[\w.:-]{0,199}$/) })
    .nullable(),
  carried: carriedSchema.nullable(),
  machine: z.string().max(300),
  at: z.number(),
  /** The number of the last turn. */
  turns: z.number(),
  stamp: z.string().max(200),
})
export type Manifest = z.infer<typeof manifestSchema>

export function readManifest(value: unknown): Manifest {
  const read = manifestSchema.safeParse(value)
  if (read.success) return read.data
  throw new HostError(
    'failed',
    `The parcel was refused, and nothing of it was used: ${describeIssues(read.error)}.`,
  )
}

export function keptOf({
  name,
  attention,
  queuePause,
  cutOff,
  handedFrom,
}: PaneRecord): Belongings['record'] {
  return { name, attention, queuePause, cutOff, handedFrom }
}

export async function readTables(files: string): Promise<{ turns: Ledger; queue: Queue }> {
  const read = async (file: string): Promise<unknown> =>
    JSON.parse(await readFile(join(files, IN_PARCEL.pane, file), 'utf8'))
  return {
    turns: z.array(turnSchema).parse(await read(IN_PARCEL.turns)),
    queue: belongingsSchema.shape.queue.parse(await read(IN_PARCEL.queue)),
  }
}
