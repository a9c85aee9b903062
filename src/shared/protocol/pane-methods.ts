// The methods that open, drive and restore panes.
import * as z from 'zod'
import {
  direction,
  epochTime,
  firstPrompt,
  focus,
  hostName,
  id,
  listOf,
  name,
  noParams,
  nothing,
  ofPane,
  path,
  strings,
  terminalSize,
  word,
} from './fields'
import { A_PANE, type MethodRows } from './method-row'
import {
  listedPaneSchema,
  paneSchema,
  readinessSchema,
  sessionChangeSchema,
  tokensSchema,
  turnSchema,
} from './pane-schemas'

const retryOptions = { cwd: path.optional(), force: z.boolean().optional() }
const checkedPane = paneSchema
  .pick({ id: true, host: true, title: true, agent: true })
  .extend(readinessSchema.shape)

export const PANE_METHODS = {
  'pane.create': {
    about: 'Opens a pane with a shell, an `agent` as the settings describe it, or `argv`.',
    on: 'place-machine',
    role: 'everything',
    opens: 'id',
    params: z.object({
      id,
      /** By default that of the pane to split, or of the workspace. */
      host: hostName.optional(),
      name: name.optional(),
      cwd: path.optional(),
      workspaceId: id.optional(),
      /** Without it, the pane gets a new tab. */
      split: ofPane.extend({ direction }).optional(),
      agent: z.string().optional(),
      /** One of the agent's `launchers`. */
      launcher: z.string().optional(),
      argv: z.array(word).min(1).max(1024).optional(),
      /** The agent's first prompt, which goes through the pane's queue. */
      prompt: firstPrompt.optional(),
      size: terminalSize.optional(),
      focus,
    }),
    result: paneSchema,
  },
  'pane.fork': {
    about: "Opens a copy of a pane's conversation in a new pane beside it.",
    on: 'pane-machine',
    role: 'everything',
    opens: 'id',
    params: ofPane.extend({ id, direction: direction.optional(), focus }),
    result: paneSchema,
  },
  'pane.reopen': {
    about: 'Brings back a closed pane, by default the last to be closed.',
    on: 'closed-pane-machine',
    role: 'everything',
    opens: 'paneId',
    params: z.object({ paneId: id.optional(), focus }),
    result: paneSchema,
  },
  'pane.close': {
    about: 'Closes a pane and ends its programs. It can be reopened.',
    on: 'pane-machine',
    role: 'everything',
    params: ofPane,
    result: nothing,
  },
  'pane.rename': {
    about: 'Names a pane. With null, its title comes from what runs in it.',
    on: 'pane-machine',
    role: 'everything',
    params: ofPane.extend({ name: name.nullable() }),
    result: nothing,
  },

  'pane.list': {
    about: 'Lists the panes of every host, with the agent and status of each.',
    on: 'host',
    role: 'watch',
    tool: { given: {} },
    params: noParams,
    result: listOf(listedPaneSchema),
  },
  'pane.get': {
    about: 'Describes a pane.',
    on: 'host',
    role: 'watch',
    params: ofPane,
    result: paneSchema,
  },
  'pane.read': {
    about: "Gives a pane's scrollback and screen as plain text, or the last `lines` of that.",
    on: 'pane-machine',
    role: 'watch',
    tool: {
      given: { ...A_PANE, lines: 'How many lines, from the end.' },
      defaults: { lines: 200 },
    },
    params: ofPane.extend({ lines: z.int().min(1).optional() }),
    result: z.string(),
  },
  'pane.history': {
    about: 'Lists every session that a pane has had, oldest first.',
    on: 'pane-machine',
    role: 'watch',
    params: ofPane,
    result: listOf(sessionChangeSchema),
  },
  'pane.turns': {
    about: 'Lists the turns that have ended in a pane, oldest first, once they are on the disk.',
    on: 'pane-machine',
    role: 'watch',
    needs: 'turns.v1',
    params: ofPane,
    result: listOf(turnSchema),
  },
  'pane.tokens': {
    about:
      "Counts the tokens of a pane's session, from its transcript. Null if that has no counts.",
    on: 'pane-machine',
    role: 'watch',
    needs: 'tokens.v1',
    params: ofPane,
    result: tokensSchema.nullable(),
  },
  'pane.seen': {
    about: 'Notes that the user has looked at a pane.',
    on: 'pane-machine',
    role: 'reply',
    params: ofPane,
    result: nothing,
  },
  'pane.send': {
    about: 'Types into a pane. The role `reply` may send only plain text, to a running agent.',
    on: 'pane-machine',
    role: 'reply',
    params: ofPane.extend({ text: z.string(), enter: z.boolean().optional() }),
    result: nothing,
  },
  'pane.continue': {
    about:
      'Asks an agent that was cut off, or whose turn failed, to go on: now or at a given time.',
    on: 'pane-machine',
    role: 'reply',
    params: ofPane.extend({ notBefore: epochTime.optional() }),
    result: nothing,
  },
  'pane.resend': {
    about: "Sends a missing turn's prompt again, by default the first.",
    on: 'pane-machine',
    role: 'reply',
    needs: 'turns.v1',
    params: ofPane.extend({ turn: z.int().min(1).optional() }),
    result: nothing,
  },

  'pane.retry': {
    about: 'Resumes a pane that is blocked or asleep.',
    on: 'pane-machine',
    role: 'everything',
    params: ofPane.extend(retryOptions),
    result: paneSchema,
  },
  'pane.sleep': {
    about: "Stops a pane's agent and keeps its conversation.",
    on: 'pane-machine',
    role: 'everything',
    params: ofPane,
    result: paneSchema,
  },
  'pane.openShell': {
    about: 'Lets viewers see and type to the shell of a pane that is asleep or blocked.',
    on: 'pane-machine',
    role: 'everything',
    needs: 'keys.v1',
    params: ofPane,
    result: nothing,
  },
  'pane.heldText': {
    about: 'Gives all that viewers have typed for an agent which has not got it yet.',
    on: 'pane-machine',
    role: 'watch',
    needs: 'keys.v1',
    params: ofPane,
    result: z.string(),
  },
  'pane.dropHeldText': {
    about: 'Discards the text that is held for an agent.',
    on: 'pane-machine',
    role: 'everything',
    needs: 'keys.v1',
    params: ofPane,
    result: nothing,
  },
  'pane.startFresh': {
    about: 'Starts a new conversation in place of a sleeping or blocked one.',
    on: 'pane-machine',
    role: 'everything',
    params: ofPane,
    result: nothing,
  },
  'pane.keepSession': {
    about: "After a mismatch, makes the conversation on screen the pane's own.",
    on: 'pane-machine',
    role: 'everything',
    params: ofPane,
    result: nothing,
  },
  'pane.runAgain': {
    about: 'Starts the program that a pane was running when it was lost.',
    on: 'pane-machine',
    role: 'everything',
    params: ofPane,
    result: nothing,
  },
  'pane.dismiss': {
    about: "Clears a pane's offer or remark.",
    on: 'pane-machine',
    role: 'everything',
    params: ofPane,
    result: nothing,
  },

  'restore.check': {
    about: 'Works out afresh what a reboot now would do to each pane.',
    on: 'every-machine',
    role: 'everything',
    params: noParams,
    result: z.object({
      ready: z.boolean(),
      panes: listOf(checkedPane),
      /** What is wrong with a state folder as a whole. A 0.1.0 host leaves it out. */
      problems: strings.optional(),
    }),
  },
  'restore.run': {
    about: 'Resumes the panes that wait under `report.asking`: those named, or all.',
    on: 'own-machine',
    role: 'everything',
    params: z.object({ paneIds: z.array(id).optional() }),
    result: nothing,
  },
  'restore.dismiss': {
    about: 'Marks the report of the last restore as read.',
    on: 'own-machine',
    role: 'everything',
    params: noParams,
    result: nothing,
  },
  'records.resume': {
    about: 'Between hosts: resumes a pane, from the given record unless the host has its own.',
    on: 'own-machine',
    role: 'everything',
    params: z.object({
      record: z.unknown(),
      /** Part of a restore: it waits its turn, and leaves a sleeping pane asleep. */
      automatic: z.boolean().optional(),
      ...retryOptions,
    }),
    result: nothing,
  },
} satisfies MethodRows
