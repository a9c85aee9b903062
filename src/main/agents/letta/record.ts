// A conversation's record lists the messages that the model is given, and Letta passes over the rest
// of the transcript. A power cut can leave the list older or newer than the transcript.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import type { LocatedSession } from '../history-contract'
import { parseJson, readText, unlessMissing, writeIfChanged } from '../kit/files'
import { headerIn } from '../kit/json-lines'
import { readJsonLines } from '../kit/line-reader'
import { optionalText } from '../kit/loose-json'
import { folderOf, TRANSCRIPT } from './location'

export const RECORD = 'conversation.json'

const ConversationRecord = z.looseObject({
  id: z.string(),
  in_context_message_ids: z.array(z.string()),
  summary: z.string().nullish().catch(null),
})
type ConversationRecord = z.infer<typeof ConversationRecord>

const MessageLine = z.object({
  type: z.enum(['message', 'compaction']),
  id: z.string(),
  timestamp: z.string(),
  firstKeptEntryId: optionalText,
  message: z.object({
    id: z.string(),
    role: z.string(),
    metadata: z.object({ agent_id: z.string(), conversation_id: z.string() }),
  }),
})
type MessageLine = z.infer<typeof MessageLine>

/** Null when the record is missing or damaged. */
export function recordIn(folder: string): ConversationRecord | null {
  return parseJson(unlessMissing(() => readText(join(folder, RECORD))) ?? '', ConversationRecord)
}

export function writeRecord(folder: string, record: ConversationRecord): void {
  writeIfChanged(join(folder, RECORD), `${JSON.stringify(record, null, 2)}\n`)
}

/** Read from the transcript, since Letta empties the record each time that it writes it. */
export function agentIn(folder: string): string | undefined {
  const first = unlessMissing(() => headerIn(join(folder, TRANSCRIPT), MessageLine))
  return first?.message.metadata.agent_id
}

/** The lines that the model would be given: the last summary, what it kept, and all that follows. */
function contextIn(folder: string): MessageLine[] {
  const transcript = join(folder, TRANSCRIPT)
  let context: MessageLine[] = []
  for (const { values } of existsSync(transcript) ? readJsonLines(transcript, 0) : []) {
    for (const line of values.flatMap((value) => MessageLine.safeParse(value).data ?? [])) {
      if (line.type === 'message') context.push(line)
      else context = [line, ...keptBy(line, context)]
    }
  }
  return context
}

function keptBy({ firstKeptEntryId }: MessageLine, context: MessageLine[]): MessageLine[] {
  const first = context.findIndex(({ id }) => id === firstKeptEntryId)
  return first < 0 ? [] : context.slice(first)
}

/** Only the ends are compared, since Letta itself drops stray tool results and what overflows. */
function agrees(
  { in_context_message_ids: listed }: ConversationRecord,
  context: MessageLine[],
): boolean {
  const last = context.findLast(({ message }) => message.role !== 'toolResult')
  const summary = context.find(({ type }) => type === 'compaction')
  const hasEnd = !last || listed.includes(last.message.id)
  const hasStart = context.some(({ message }) => message.id === listed[0])
  return hasEnd && hasStart && (!summary || listed.includes(summary.message.id))
}

/** The record that agrees with the transcript. Null when the one on disk does. */
function mendedRecord(folder: string): ConversationRecord | null {
  const [record, context] = [recordIn(folder), contextIn(folder)]
  const [first] = context
  if (!first || (record && agrees(record, context))) return null
  const { conversation_id: id, agent_id } = first.message.metadata
  const ids = new Set(context.map(({ message }) => message.id))
  return { id, agent_id, created_at: first.timestamp, ...record, in_context_message_ids: [...ids] }
}

export function isRecordAstray(session: LocatedSession): boolean {
  return mendedRecord(folderOf(session)) !== null
}

export function mendRecord(session: LocatedSession): void {
  const mended = mendedRecord(folderOf(session))
  if (mended) writeRecord(folderOf(session), mended)
}
