// The methods about past conversations, and about agents that run outside Reprise.
import * as z from 'zod'
import { focus, id, listOf, name, nothing, onHost, path, strings, textOrNull, word } from './fields'
import { MAX_LISTED, MAX_PROMPT_BYTES } from './history'
import {
  answerSchema,
  outsideAgentSchema,
  pageSchema,
  sessionKeySchema,
  sessionListSchema,
  sessionSchema,
} from './history-schemas'
import { A_HOST, type MethodRows } from './method-row'
import { paneSchema } from './pane-schemas'

const ofSession = onHost.extend({
  session: sessionKeySchema.extend({ store: path, id: word.min(1).max(500) }),
})
/** An id, the start of an id, or a title. */
const sessionName = z.string().min(1).max(500)

export const HISTORY_METHODS = {
  'history.list': {
    about: "Lists or searches one machine's sessions. Polling it keeps the index current.",
    on: 'named-machine',
    role: 'watch',
    needs: ({ query }: { query?: string }) => (query ? 'history.search.v1' : 'history.read.v1'),
    tool: {
      given: {
        ...A_HOST,
        query: 'Words to find in past conversations.',
        agent: 'Only this agent, such as "claude" or "codex".',
        folder: 'Only sessions in or below this folder.',
        limit: 'The most sessions to list.',
        fresh: "Looks at the agents' stores first.",
      },
      defaults: { limit: 10, fresh: true },
      advice: 'While `indexing` is set the list may lack some, so ask again.',
    },
    params: onHost.extend({
      query: z.string().max(1000).optional(),
      named: sessionName.optional(),
      agent: z.string().optional(),
      /** Only the sessions in or below this folder. */
      folder: path.optional(),
      limit: z.int().min(1).max(MAX_LISTED).optional(),
      /** Looks at the stores first, however recently that was done. */
      fresh: z.boolean().optional(),
      /** The answer is null while the list's `digest` is this. */
      unless: z.string().optional(),
    }),
    result: sessionListSchema.nullable(),
  },
  'history.read': {
    about:
      'Gives the page of a conversation that starts at `from` or ends at `before`; by default the last.',
    on: 'named-machine',
    role: 'watch',
    needs: 'history.read.v1',
    tool: {
      given: {
        ...A_HOST,
        session: 'The id, agent and store from history_list.',
        from: "A page's `after`, or a match's `position`.",
        before: "A page's `before`.",
      },
    },
    params: ofSession.extend({
      from: z.int().min(0).optional(),
      before: z.int().min(0).optional(),
      /** For an export: nothing is clipped. */
      whole: z.boolean().optional(),
    }),
    result: pageSchema,
  },
  'history.resume': {
    about: 'Opens a session in a new pane with this id, or goes to the pane that has it.',
    on: 'named-machine',
    role: 'everything',
    needs: 'history.resume.v1',
    opens: 'paneId',
    params: ofSession.extend({ paneId: id, cwd: path.optional(), focus }),
    result: paneSchema,
  },
  'history.rename': {
    about: 'Gives a session a title.',
    on: 'named-machine',
    role: 'everything',
    needs: 'history.rename.v1',
    params: ofSession.extend({ title: name }),
    result: z.object({ session: sessionSchema, warnings: strings }),
  },
  'history.pin': {
    about: 'Lists a session first and keeps a copy of it, or stops doing so.',
    on: 'named-machine',
    role: 'everything',
    needs: 'history.pin.v1',
    params: ofSession.extend({ pinned: z.boolean() }),
    result: sessionSchema,
  },
  'history.delete': {
    about: "Removes a session from its agent's store. It can be undone for some days.",
    on: 'named-machine',
    role: 'everything',
    needs: 'history.delete.v1',
    params: ofSession,
    result: nothing,
  },
  'history.undelete': {
    about: 'Brings back a deleted session.',
    on: 'named-machine',
    role: 'everything',
    needs: 'history.delete.v1',
    params: onHost.extend({ id: sessionName }),
    result: sessionSchema,
  },
  'history.ask': {
    about: 'Runs one turn of a session with no pane, and answers when the turn has ended.',
    on: 'named-machine',
    role: 'everything',
    needs: 'history.ask.v1',
    params: ofSession.extend({
      askId: id,
      prompt: word.min(1).max(MAX_PROMPT_BYTES),
      args: z.array(word).max(1024).optional(),
      /** In place of the recorded folder. */
      cwd: path.optional(),
      /** The caller's variables. They are not stored, and never sent to a remote. */
      env: z.record(word, word).optional(),
    }),
    result: answerSchema,
  },
  'history.cancel': {
    about: 'Ends a turn that `history.ask` started.',
    on: 'named-machine',
    role: 'everything',
    needs: 'history.ask.v1',
    params: onHost.extend({ askId: id }),
    result: nothing,
  },

  'adopt.list': {
    about: 'Lists the agents that are running in other terminals.',
    on: 'named-machine',
    role: 'everything',
    needs: 'history.adopt.v1',
    params: onHost,
    result: listOf(outsideAgentSchema),
  },
  'adopt.move': {
    about: 'Stops an idle outside agent, if it still has this session, and resumes it in a pane.',
    on: 'named-machine',
    role: 'everything',
    needs: 'history.adopt.v1',
    opens: 'paneId',
    params: onHost.extend({ pid: z.int().min(2), sessionId: textOrNull, paneId: id, focus }),
    result: paneSchema,
  },
} satisfies MethodRows
