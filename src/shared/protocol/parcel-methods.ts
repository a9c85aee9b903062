// The steps of a move, a standby's copy and a handover. A host calls these on the two machines, and
// carries a parcel between them. None is meant for any other client.

import * as z from 'zod'
import { firstPrompt, hostName, id, listOf, nothing, onHost, path, strings } from './fields'
import type { MethodRows } from './method-row'
import {
  commitIds,
  digest,
  findings,
  handedFromSchema,
  launchArgs,
  movePlanSchema,
  summarySchema,
} from './move-schemas'
import { MAX_PARCEL_BYTES, MAX_PARCEL_GIB, PARCEL_PIECE_BYTES } from './moves'
import { paneSchema } from './pane-schemas'
import { UPLOAD_PIECE_BYTES } from './uploads'

const step = { on: 'named-machine', role: 'everything', needs: 'moves.v1' } as const
const ofPaneId = onHost.extend({ paneId: id })
const ofMove = ofPaneId.extend({ move: id })
const ofParcel = onHost.extend({ parcel: id })
const size = z.int().min(1).max(MAX_PARCEL_BYTES, `is over the limit of ${MAX_PARCEL_GIB} GiB`)
const packed = z.object({ size, digest })
/** Deflated, in base64. */
const piece = z.string().max(2 * PARCEL_PIECE_BYTES)
/** Where a parcel's files go: `cwd` as the user gave it, and folders in which to look for a clone. */
const place = { cwd: path.optional(), folders: z.array(path).max(1000) }
/** What may have been added to a pane since it was packed. Only machines read it. */
const belongings = z.looseObject({ queue: z.array(z.unknown()) })
const ofMachine = onHost.extend({ machine: id })

export const PARCEL_METHODS = {
  'parcel.describe': {
    about: 'Describes a pane for another machine, with what would stay behind.',
    ...step,
    params: ofPaneId.extend({ isFilesOnly: z.boolean() }),
    result: findings.extend({ summary: summarySchema.nullable() }),
  },
  'parcel.plan': {
    about: 'Says where such a pane would go here, and what it would lack.',
    ...step,
    params: onHost.extend({ summary: summarySchema, isFilesOnly: z.boolean(), ...place }),
    /** `haves` are commits that need not be sent. */
    result: movePlanSchema.extend({ haves: commitIds }),
  },
  'parcel.pack': {
    about:
      "Packs a pane's conversation and files, less what the parcel `base` and the commits `haves` hold.",
    ...step,
    params: ofPaneId.extend({
      parcel: id,
      purpose: z.enum(['move', 'standby', 'handover']),
      haves: commitIds,
      base: digest.nullable(),
      /** Stored with it, to tell later whether the pane has changed since. */
      stamp: z.string().max(200),
    }),
    result: packed.extend({ warnings: strings }),
  },
  'parcel.read': {
    about: 'Gives one piece of a packed parcel.',
    ...step,
    params: ofParcel.extend({ offset: z.int().min(0) }),
    result: piece,
  },
  'parcel.write': {
    about: 'Takes one piece of a parcel.',
    ...step,
    params: ofParcel.extend({ size, offset: z.int().min(0), piece }),
    result: nothing,
  },
  'parcel.discard': {
    about: 'Deletes a parcel that has been sent, or is no longer wanted.',
    ...step,
    params: ofParcel,
    result: nothing,
  },

  'move.hold': {
    about:
      "Holds a pane's queue, and stops its agent once that is idle. Unless repeated, it lapses.",
    ...step,
    params: ofMove.extend({ to: hostName, isFirst: z.boolean() }),
    result: z.object({ isStopped: z.boolean() }),
  },
  'move.land': {
    about: 'Unpacks a parcel and resumes it, in a pane that is hidden and takes no prompt.',
    ...step,
    /** With null for `args`, the agent is started as the settings here describe it. */
    params: ofMove.extend({
      parcel: id,
      ...packed.shape,
      ...place,
      from: hostName,
      args: launchArgs.nullable(),
    }),
    result: z.object({ warnings: strings }),
  },
  'move.release': {
    about: 'Gives a held pane up. This is the moment at which ownership passes.',
    ...step,
    params: ofMove,
    result: belongings,
  },
  'move.withdraw': {
    about: 'Ends a hold, and gives null. If the pane was already released, answers as that did.',
    ...step,
    params: ofMove,
    result: belongings.nullable(),
  },
  'move.accept': {
    about: 'Shows a landed pane, and lets it take prompts. False if this machine does not have it.',
    ...step,
    params: ofMove.extend({ belongings }),
    result: z.boolean(),
  },
  'move.drop': {
    about: 'Ends and forgets a landed pane whose move has been given up.',
    ...step,
    params: ofMove,
    result: nothing,
  },
  'move.end': {
    about: 'Forgets a released pane, or with `takesBack` has it again.',
    ...step,
    params: ofMove.extend({ takesBack: z.boolean() }),
    result: nothing,
  },

  'shelf.list': {
    about: 'Says what a standby has of one machine.',
    ...step,
    params: ofMachine,
    result: listOf(
      z.object({
        paneId: id,
        digest,
        stamp: z.string(),
        at: z.number(),
        turns: z.number(),
        isTakenOver: z.boolean(),
      }),
    ),
  },
  'shelf.haves': {
    about: 'Gives the commits that a standby has of one machine.',
    ...step,
    params: ofMachine,
    result: commitIds,
  },
  'shelf.put': {
    about: "Brings a standby's copy of a pane up to a parcel, and has that on the disk.",
    ...step,
    params: ofMachine.extend({ paneId: id, parcel: id, ...packed.shape }),
    result: nothing,
  },
  'shelf.remove': {
    about: "Removes a standby's copy of a pane, or with null all that it has of one machine.",
    ...step,
    params: ofMachine.extend({ paneId: id.nullable() }),
    result: nothing,
  },

  'handover.unpack': {
    about: "Puts a parcel's files in a new worktree, and gives the folder to work in.",
    ...step,
    params: ofParcel.extend({ ...packed.shape, ...place }),
    result: z.string(),
  },
  'handover.upload': {
    about: 'Takes one piece of the old conversation, as `file.upload` does.',
    ...step,
    params: onHost.extend({
      uploadId: id,
      size,
      offset: z.int().min(0),
      base64: z.base64().max(2 * UPLOAD_PIECE_BYTES),
    }),
    result: nothing,
  },
  'handover.start': {
    about:
      "Starts an agent on a brief. `upload` is the old conversation, which goes into the agent's folder.",
    ...step,
    on: 'place-machine',
    opens: 'id',
    params: onHost.extend({
      id,
      cwd: path,
      split: z.object({ pane: id, direction: z.literal('row') }).optional(),
      workspaceId: id.optional(),
      agent: z.string(),
      launcher: z.string().optional(),
      brief: firstPrompt,
      upload: id,
      from: handedFromSchema,
      focus: z.boolean().optional(),
    }),
    result: paneSchema,
  },
} satisfies MethodRows
