// Past conversations on the wire. An entry that this build cannot read is left out of its list.

import * as z from 'zod'
import { listOf, strings, textOrNull } from './fields'
import { handedFromSchema } from './move-schemas'

const position = z.int().min(0)

type Action = 'read' | 'search' | 'resume' | 'rename' | 'pin' | 'delete' | 'ask' | 'adopt'
/** Open, since a newer host may know more actions. */
const refusals: z.ZodType<Partial<Record<Action, string>>> = z.record(z.string(), z.string())

/** Names a session on its host. The same id can be in two stores. */
export const sessionKeySchema = z.object({ id: z.string(), agent: z.string(), store: z.string() })

const sessionFields = sessionKeySchema.extend({
  host: z.string(),
  /** A `memory` is a file of notes that the agent keeps. Only a search lists it. */
  kind: z.enum(['session', 'memory']),
  /** The ids that the conversation had before a compression, oldest first. */
  earlierIds: strings,
  title: z.string(),
  cwd: textOrNull,
  /** ISO 8601, in UTC. */
  updatedAt: z.iso.datetime(),
  pinned: z.boolean(),
  /** The agent's own copy is gone. Reprise's is put back before a resume. */
  onlyKept: z.boolean(),
  /** Why each of these actions cannot be done to the session. */
  refusals,
  /** How many lines of the transcript could not be read. Absent if none. */
  damagedLines: position.optional(),
  /** Its compressed transcript breaks off, so its end is missing. Absent otherwise. */
  isCut: z.boolean().optional(),
  /** The conversation whose work this one took up, in a handover. */
  handedFrom: handedFromSchema.optional().catch(undefined),
  /** The host that has the conversation now. What is here may lack its later turns. */
  movedTo: z.string().optional(),
  snippet: z.string().optional(),
  match: z
    .object({
      /** The transcript that has the match: the session's own, or a child's. */
      id: z.string(),
      /** Where to open the transcript. Null when only the title matched. */
      position: position.nullable(),
      /** The start and end of each matching part of `snippet`. */
      ranges: z.array(z.tuple([position, position])),
    })
    .optional(),
  /** Orders search results, highest first. */
  score: z.number().optional(),
})

type Session = z.infer<typeof sessionFields> & { children: Session[] }

export const sessionSchema: z.ZodType<Session> = sessionFields.extend({
  /** Subagents, delegates and side chats. They have no children of their own. */
  children: listOf(sessionFields.transform((child) => ({ ...child, children: [] }))),
})

export const sessionListSchema = z.object({
  sessions: listOf(sessionSchema),
  /** There are more than the limit. */
  hasMore: z.boolean(),
  /** Set while transcripts are still to be read, so that the list may lack some. */
  indexing: z.object({ done: z.number(), total: z.number() }).nullable(),
  /** Each store or transcript that could not be read, with the cause. */
  problems: strings,
  /** The files in agents' stores that no reader understands, and the first of them. 0.1.0 does not say. */
  unknown: z
    .object({ count: position, files: listOf(z.object({ agent: z.string(), path: z.string() })) })
    .optional(),
  /** Set when the host is out of reach: the list is as last seen, at `at`. */
  stale: z.object({ at: z.number().nullable(), reason: z.string() }).nullable().catch(null),
  /** Give it back as `unless` to hear nothing while the list stays the same. */
  digest: z.string(),
})

const entry = z.object({
  /** A `tool` entry is a call or its result; a `note` is about the conversation, not part of it. */
  role: z.enum(['user', 'assistant', 'tool', 'note']).catch('note'),
  text: z.string(),
  /** Set on a call. */
  tool: z.string().optional(),
  /** ISO 8601; null where the transcript has no usable time. */
  at: z.iso.datetime().nullable().catch(null),
  /** Rises through the transcript. Entries from one line share it. */
  position,
  /** How many characters of `text` were left out. */
  clipped: position.optional(),
})

export const pageSchema = z.object({
  entries: listOf(entry),
  /** Where this page starts, if there is more before it. */
  before: position.nullable(),
  /** Where the next page starts, if there is one. */
  after: position.nullable(),
  /** On the last page: why the transcript is not all there. */
  remark: z.string().optional(),
})

export const answerSchema = z.object({
  sessionId: z.string(),
  cwd: z.string(),
  text: z.string(),
  warnings: strings,
})

/** An agent that is running in some other terminal. */
export const outsideAgentSchema = z.object({
  pid: z.int(),
  host: z.string(),
  agent: z.string(),
  sessionId: textOrNull,
  title: textOrNull,
  cwd: textOrNull,
  /** With secrets masked. Null where the system does not tell for certain. */
  argv: strings.nullable(),
  status: z.enum(['idle', 'working', 'unknown']).catch('unknown'),
  /** Why it cannot be moved into a pane now. */
  refusal: textOrNull,
})
