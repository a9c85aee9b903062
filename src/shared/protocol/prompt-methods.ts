// The methods that send prompts to an agent, through its pane's queue.
import * as z from 'zod'
import { epochTime, id, listOf, nothing, ofPane, textOrNull, timeoutSeconds } from './fields'
import { A_PANE, type MethodRows } from './method-row'
import { TURN_OUTCOMES } from './pane-schemas'
import { holdSchema, queuedPromptSchema } from './queue-schemas'

const ofPrompt = ofPane.extend({ promptId: id })
const onQueue = { on: 'pane-machine', role: 'reply', needs: 'queue.v1' } as const

export const PROMPT_METHODS = {
  'pane.prompt': {
    about: "Queues a prompt for a pane's agent, and wakes the agent if it sleeps.",
    ...onQueue,
    tool: {
      given: { ...A_PANE, text: 'The prompt.' },
      newIds: { promptId: 'q' },
      advice: 'Give the id that it returns to pane_await_prompt, for the answer.',
    },
    params: ofPane.extend({
      /** Repeating a request with the same id queues nothing more. */
      promptId: id,
      text: z.string(),
      notBefore: epochTime.optional(),
      /** A reply to what the agent last did: it goes ahead of other prompts, also in a paused queue. */
      isReply: z.boolean().optional(),
    }),
    result: z.object({ id, hold: holdSchema.nullable() }),
  },
  'pane.awaitPrompt': {
    about: "Waits for the turn of a queued prompt to end, and gives the agent's answer.",
    ...onQueue,
    role: 'watch',
    tool: {
      given: {
        ...A_PANE,
        promptId: 'The id from pane_prompt.',
        timeoutSeconds: 'How long to wait.',
      },
      // Some clients give a tool one minute.
      defaults: { timeoutSeconds: 50 },
      advice: 'After the outcome "timeout", call it again. Only the user can answer a question.',
    },
    params: ofPrompt.extend({ timeoutSeconds }),
    result: z.object({
      /** Null until the agent has taken the prompt. */
      turn: z.number().nullable(),
      /**
       * `waiting`: the agent asks a question. `held`: the prompt stays queued until the user acts.
       * `dropped`: it was taken out of the queue. `timeout`: it is still queued, or its turn goes on.
       */
      outcome: z.enum([...TURN_OUTCOMES, 'waiting', 'held', 'dropped', 'timeout']).catch('held'),
      /** The agent's last message of the turn. Null when there is none, or it cannot be read. */
      text: textOrNull,
      /** For any outcome but `finished`, what happened. */
      message: textOrNull,
    }),
  },
  'pane.queue': {
    about: 'Lists the prompts that wait in a pane, in order.',
    ...onQueue,
    role: 'watch',
    params: ofPane,
    result: listOf(queuedPromptSchema),
  },
  'queue.edit': {
    about: "Changes a queued prompt's text, its time, or its place, counted from 0.",
    ...onQueue,
    params: ofPrompt.extend({
      text: z.string().optional(),
      notBefore: epochTime.nullable().optional(),
      index: z.int().min(0).optional(),
    }),
    result: nothing,
  },
  'queue.drop': {
    about: 'Takes a prompt out of the queue, or with no `promptId` all that are not being typed.',
    ...onQueue,
    params: ofPane.extend({ promptId: id.optional() }),
    result: nothing,
  },
  'queue.pause': {
    about: 'Pauses a queue, or lets it go on.',
    ...onQueue,
    params: ofPane.extend({ isPaused: z.boolean() }),
    result: nothing,
  },
  'queue.sendAgain': {
    about: 'Queues a prompt again whose delivery is in doubt.',
    ...onQueue,
    params: ofPrompt,
    result: nothing,
  },
  'queue.sendAnyway': {
    about: "Takes the user's word that the agent is at its input, where Reprise cannot see that.",
    ...onQueue,
    role: 'everything',
    params: ofPane,
    result: nothing,
  },
  'pane.answer': {
    about: 'Allows or denies what an agent asks to do. Refused if that question has gone.',
    on: 'pane-machine',
    role: 'reply',
    needs: 'answers.v1',
    params: ofPane.extend({ questionId: id, answer: z.enum(['allow', 'deny']) }),
    result: nothing,
  },
} satisfies MethodRows
