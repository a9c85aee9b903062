// The methods about the host itself, and about the caller's connection to it.

import * as z from 'zod'
import { id, noParams, nothing, strings, timeoutSeconds } from './fields'
import { hostInfoSchema, stopResultSchema } from './host-schemas'
import type { MethodRows } from './method-row'
import { ROLES } from './roles'
import { hostStateSchema, reportSchema } from './state-schemas'
import { MAX_SCHEME_BYTES } from './uploads'

/** Where a view was, so that it can start there again. What has gone since is passed over. */
export const viewPlaceSchema = z.object({
  /** The focused pane of each tab. They are visited in this order, so the active ones come last. */
  panes: z.array(z.object({ id: z.string(), zoomed: z.boolean() })).max(5000),
  workspaceId: z.string().nullable(),
})

export const HOST_METHODS = {
  'host.info': {
    about: 'Gives the version and capabilities.',
    on: 'host',
    role: 'watch',
    params: noParams,
    result: hostInfoSchema,
  },
  'host.ping': {
    about: "The heartbeat. Gives the host's clock.",
    on: 'host',
    role: 'watch',
    params: noParams,
    result: z.object({ clock: z.number() }),
  },
  'host.stop': {
    about:
      'Answers once the host has stopped, with what was not saved or did not end. Another call can only bring the deadline forward.',
    on: 'host',
    role: 'everything',
    params: z.object({ timeoutSeconds }),
    result: stopResultSchema,
  },
  'settings.set': {
    about: 'Changes one value in the settings file. With no value, it goes back to its default.',
    on: 'host',
    role: 'everything',
    params: z.object({ path: strings.min(1).max(3), value: z.unknown().optional() }),
    result: nothing,
  },
  'scheme.import': {
    about:
      'Adds a colour scheme of Ghostty or iTerm2 to the settings, and chooses it for its theme.',
    on: 'host',
    role: 'everything',
    params: z.object({
      fileName: z.string().min(1).max(255),
      base64: z.base64().max(2 * MAX_SCHEME_BYTES),
    }),
    result: z.object({ name: z.string(), theme: z.enum(['light', 'dark']) }),
  },
  'agents.define': {
    about: "Between hosts: takes the client's `customAgents` setting.",
    on: 'host',
    role: 'everything',
    needs: 'agents.custom.v1',
    params: z.object({ agents: z.unknown() }),
    result: nothing,
  },
  'notice.dismiss': {
    about: 'Clears a notice, also on the remote that it came from.',
    on: 'every-machine',
    role: 'everything',
    params: z.object({ noticeId: z.string() }),
    result: nothing,
  },
  'restore.report': {
    about: 'Gives the report of the last restore, if there was anything to restore.',
    on: 'host',
    role: 'watch',
    params: noParams,
    result: reportSchema.nullable(),
  },
  'state.get': {
    about: "Gives the whole state, with the layout as the caller's view has it.",
    on: 'host',
    role: 'watch',
    params: noParams,
    result: hostStateSchema,
  },

  'state.subscribe': {
    about: 'Gives the whole state. Numbered events follow.',
    on: 'connection',
    role: 'watch',
    params: z.object({
      /** Between hosts: each pane carries its `record`. It needs the role `everything`. */
      records: z.boolean().optional(),
    }),
    result: z.object({ seq: z.number(), state: hostStateSchema }),
  },
  'terminal.attach': {
    about: "Sends the pane's screen, and then its output.",
    on: 'connection',
    role: 'watch',
    params: z.object({
      paneId: id,
      /** Stands for the pane's id in this viewer's messages, so a connection can have several. */
      viewerId: id.optional(),
    }),
    result: nothing,
  },
  'terminal.detach': {
    about: "Ends an attachment, named by its `viewerId` or else by the pane's id.",
    on: 'connection',
    role: 'watch',
    params: z.object({ paneId: id }),
    result: nothing,
  },
  'connection.ownView': {
    about: 'Gives this connection its own focus, zoom, active tab and active workspace.',
    on: 'connection',
    role: 'watch',
    params: z.object({ place: viewPlaceSchema.optional() }),
    result: nothing,
  },
  'connection.lowerRole': {
    about: 'Gives up rights for as long as this connection lasts.',
    on: 'connection',
    role: 'watch',
    params: z.object({ role: z.enum(ROLES) }),
    result: nothing,
  },
} satisfies MethodRows
