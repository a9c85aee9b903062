// What the local host keeps of a remote: how to reach it, and a copy of each pane's record.
import * as z from 'zod'
import { hostInfoSchema } from '../../../shared/protocol/host-schemas'
import { paneSchema } from '../../../shared/protocol/pane-schemas'
import { placeSchema } from './records'

const paneCopy = z.object({
  /** As the remote stores it. It is only ever handed back, so a newer host's fields survive. */
  record: z.unknown(),
  /** As last seen, to draw while the remote is out of reach. */
  view: paneSchema,
  /** `delivered` is false until the remote has heard of a close made here. */
  closed: z
    .object({ at: z.number(), place: placeSchema.nullable(), delivered: z.boolean() })
    .nullable(),
})

export const storedRemoteSchema = z.object({
  name: z.string(),
  destination: z.string(),
  sshArgs: z.array(z.string()),
  info: hostInfoSchema.nullable(),
  /** The time of the remote's last restore that was reported here. */
  reportedAt: z.number().nullable(),
  panes: z.array(paneCopy),
})

export type PaneCopy = z.infer<typeof paneCopy>
export type StoredRemote = z.infer<typeof storedRemoteSchema>
