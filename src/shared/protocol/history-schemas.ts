// What a remote host may answer about its past conversations.
import * as z from 'zod'
import {
  type AskResult,
  ENTRY_ROLES,
  type OutsideAgent,
  type SessionList,
  type SessionSummary,
  type TranscriptPage,
} from './history'
import { listOf } from './schemas'

const text = z.string().nullable()
const position = z.int().min(0)

const heading = z.object({
  id: z.string(),
  agent: z.string(),
  host: z.string(),
  store: z.string(),
  kind: z.enum(['session', 'memory']),
  earlierIds: z.array(z.string()),
  title: z.string(),
  cwd: text,
  updatedAt: z.iso.datetime(),
  pinned: z.boolean(),
  onlyKept: z.boolean(),
  refusals: z.record(z.string(), z.string()),
})

export const sessionSchema: z.ZodType<SessionSummary> = heading.extend({
  children: listOf(heading.transform((child): SessionSummary => ({ ...child, children: [] }))),
  snippet: z.string().optional(),
  match: z
    .object({
      id: z.string(),
      position: position.nullable(),
      ranges: z.array(z.tuple([position, position])),
    })
    .optional(),
  score: z.number().optional(),
})

export const sessionListSchema: z.ZodType<SessionList> = z.object({
  sessions: listOf(sessionSchema),
  hasMore: z.boolean(),
  indexing: z.object({ done: z.number(), total: z.number() }).nullable(),
  problems: z.array(z.string()),
  stale: z.null().catch(null),
  digest: z.string(),
})

export const pageSchema: z.ZodType<TranscriptPage> = z.object({
  entries: listOf(
    z.object({
      role: z.enum(ENTRY_ROLES).catch('note'),
      text: z.string(),
      tool: z.string().optional(),
      at: z.iso.datetime().nullable().catch(null),
      position,
      clipped: position.optional(),
    }),
  ),
  before: position.nullable(),
  after: position.nullable(),
})

export const renamedSchema = z.object({ session: sessionSchema, warnings: z.array(z.string()) })

export const answerSchema: z.ZodType<AskResult> = z.object({
  sessionId: z.string(),
  cwd: z.string(),
  text: z.string(),
  warnings: z.array(z.string()),
})

export const outsideAgentsSchema: z.ZodType<OutsideAgent[]> = listOf(
  z.object({
    pid: z.int(),
    host: z.string(),
    agent: z.string(),
    sessionId: text,
    title: text,
    cwd: text,
    argv: z.array(z.string()).nullable(),
    status: z.enum(['idle', 'working', 'unknown']).catch('unknown'),
    refusal: text,
  }),
)
