// The methods about a machine's agents, files and set-up.

import * as z from 'zod'
import {
  id,
  listOf,
  noParams,
  nothing,
  ofPane,
  onHost,
  paletteSchema,
  path,
  strings,
  textOrNull,
  word,
} from './fields'
import { agentInfoSchema, hookStateSchema, hostSetupSchema } from './host-schemas'
import type { MethodRows } from './method-row'
import { selftestSchema } from './selftest'
import { UPLOAD_PIECE_BYTES } from './uploads'

const ofAgent = onHost.extend({ agent: z.string() })
const hookStatus = z.object({
  agent: z.string(),
  state: hookStateSchema,
  stores: z.array(z.object({ store: z.string(), installed: z.boolean(), problem: textOrNull })),
})

export const MACHINE_METHODS = {
  'host.setUp': {
    about:
      'Puts `reprise` on PATH, or installs the service that restores at boot. False undoes it.',
    on: 'named-machine',
    role: 'everything',
    params: onHost.extend({ command: z.boolean().optional(), service: z.boolean().optional() }),
    result: hostSetupSchema,
  },
  'host.keepWaiting': {
    about: 'Gives the agents that a planned stop is waiting for five more minutes.',
    on: 'own-machine',
    role: 'everything',
    params: noParams,
    result: nothing,
  },
  'host.selftest': {
    about: 'Runs `reprise selftest`, which has a host of its own, and answers when that has ended.',
    on: 'named-machine',
    role: 'everything',
    needs: 'selftest.v1',
    params: onHost.extend({ timeoutSeconds: z.number().min(0).max(86_400) }),
    result: selftestSchema,
  },
  'agents.list': {
    about: 'Looks again for installed agents.',
    on: 'named-machine',
    role: 'everything',
    params: onHost,
    result: listOf(agentInfoSchema),
  },
  'hooks.status': {
    about: "Says whether Reprise's hooks are in an agent's config.",
    on: 'named-machine',
    role: 'everything',
    params: ofAgent,
    result: hookStatus,
  },
  'hooks.install': {
    about: "Adds Reprise's hooks to an agent's config. The call is the user's consent.",
    on: 'named-machine',
    role: 'everything',
    params: ofAgent,
    result: hookStatus,
  },
  'hooks.remove': {
    about: "Takes Reprise's hooks out of an agent's config.",
    on: 'named-machine',
    role: 'everything',
    params: ofAgent,
    result: hookStatus,
  },
  'terminal.setColours': {
    about: 'Sets the colours to report to programs that ask. `ansi` holds the first 16.',
    on: 'every-machine',
    role: 'everything',
    params: paletteSchema,
    result: nothing,
  },

  'pane.ports': {
    about: "Lists the TCP ports on which these panes' programs listen. Windows does not tell.",
    on: 'named-machine',
    role: 'everything',
    needs: 'ports.v1',
    params: onHost.extend({ panes: z.array(id).max(1000) }),
    result: z.array(z.object({ pane: id, port: z.int().min(1).max(65_535) })),
  },

  'folder.resolve': {
    about:
      'Gives the full path of a folder, which may start with `~`, or says what is wrong with it.',
    on: 'named-machine',
    role: 'everything',
    params: onHost.extend({ path }),
    result: z.string(),
  },
  'folder.list': {
    about: 'Lists the folders in `path`, which may start with `~`; by default the home folder.',
    on: 'named-machine',
    role: 'everything',
    params: onHost.extend({ path: path.optional() }),
    result: z.object({
      path: z.string(),
      parent: textOrNull,
      /** Names, sorted, hidden ones included. */
      folders: strings,
      /** There were more than are listed. */
      truncated: z.boolean(),
    }),
  },
  'file.upload': {
    about: "Stores a file on a pane's machine, a piece at a time, and gives its path there.",
    on: 'pane-machine',
    role: 'everything',
    params: ofPane.extend({
      uploadId: id,
      name: word.min(1).max(255),
      size: z.int().min(0),
      offset: z.int().min(0),
      /** At most `UPLOAD_PIECE_BYTES`. Send each piece once the last has been answered. */
      base64: z.base64().max(2 * UPLOAD_PIECE_BYTES),
    }),
    result: z.object({ path: z.string() }),
  },
  'file.locate': {
    about: 'Says which of these paths, as a pane printed them, are files on its machine.',
    on: 'pane-machine',
    role: 'everything',
    params: ofPane.extend({ paths: z.array(path).max(50) }),
    result: z.array(z.boolean()),
  },
  'file.open': {
    about: "Starts the user's editor. For an editor that needs a terminal, gives its command.",
    on: 'pane-machine',
    role: 'everything',
    params: ofPane.extend({
      path,
      line: z.int().min(1).optional(),
      column: z.int().min(1).optional(),
      inPane: z.boolean().optional(),
    }),
    result: strings.min(1).nullable(),
  },
} satisfies MethodRows
