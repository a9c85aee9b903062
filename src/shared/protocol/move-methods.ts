// The methods that move a conversation, keep it on a standby, or hand its work to another agent.
import * as z from 'zod'
import {
  firstPrompt,
  focus,
  hostName,
  id,
  listOf,
  noParams,
  nothing,
  ofPane,
  onHost,
  path,
  strings,
} from './fields'
import type { MethodRows } from './method-row'
import { movePlanSchema, standbyCopySchema, standbySchema } from './move-schemas'
import { paneSchema } from './pane-schemas'

const onThisHost = { on: 'host', role: 'everything' } as const
const onMachine = { on: 'named-machine', role: 'everything', needs: 'moves.v1' } as const
/** `cwd` is the clone on that host, where it cannot be found. */
const toHost = ofPane.extend({ to: hostName, cwd: path.optional() })
/** A pane, with what did not come along. */
const arrived = paneSchema.extend({ warnings: strings })

export const MOVE_METHODS = {
  'pane.planMove': {
    about: 'Says what would stop a move, and what would be missing there. It changes nothing.',
    ...onThisHost,
    params: toHost,
    result: movePlanSchema,
  },
  'pane.moveTo': {
    about: 'Moves a pane to another host once its turn has ended, with its conversation and files.',
    ...onThisHost,
    params: toHost.extend({ approve: z.string().optional() }),
    result: arrived,
  },
  'pane.cancelMove': {
    about: 'Stops a move, and leaves the pane where it was.',
    ...onThisHost,
    params: ofPane,
    result: nothing,
  },

  'pane.brief': {
    about: "Drafts the first prompt for an agent that is to take up a pane's work.",
    ...onThisHost,
    params: ofPane,
    result: z.string(),
  },
  'pane.handover': {
    about:
      'Opens a new conversation with another agent, which gets a brief and the old one in a file.',
    ...onThisHost,
    params: toHost.partial({ to: true }).extend({
      id,
      agent: z.string(),
      launcher: z.string().optional(),
      brief: firstPrompt.optional(),
      focus,
    }),
    result: arrived,
  },

  'standby.set': {
    about: "Keeps this machine's conversations on a host too: all, or those in the given folders.",
    ...onThisHost,
    params: z.object({ to: hostName, only: z.array(path).max(1000).optional() }),
    result: nothing,
  },
  'standby.off': {
    about:
      'Stops that, and removes the copies. Gives the hosts that will lose theirs once in reach.',
    ...onThisHost,
    params: noParams,
    result: strings,
  },
  'standby.status': {
    about: 'Says how fresh the copies are, once those on their way have had a few seconds.',
    ...onThisHost,
    params: noParams,
    result: standbySchema.nullable(),
  },
  'standby.list': {
    about: 'Lists the conversations that a machine keeps for others.',
    ...onMachine,
    params: onHost,
    result: listOf(standbyCopySchema),
  },
  'standby.resume': {
    about: 'Takes one of those over, from its last turn. It needs nothing of its own machine.',
    ...onMachine,
    opens: 'paneId',
    params: onHost.extend({ paneId: id, cwd: path.optional(), focus }),
    result: arrived,
  },
} satisfies MethodRows
