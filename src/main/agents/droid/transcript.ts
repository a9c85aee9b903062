import { basename, dirname } from 'node:path'
import * as z from 'zod'
import type { Reading, SessionFacts } from '../history-contract'
import { entriesOfBlocks } from '../kit/content-blocks'
import { headerIn } from '../kit/json-lines'
import { type Fields, fieldsOf, stringOf, textOf } from '../kit/loose-json'

const NOT_TYPED = /^\s*<system-(reminder|notification)>/

/** Side questions are forks of the session, kept in a folder of their own. */
const SIDE_CHATS = 'btw'

const Header = z.object({
  type: z.literal('session_start'),
  title: z.string().optional().catch(undefined),
  callingSessionId: z.string().optional().catch(undefined),
})

export function isSideChat(transcript: string): boolean {
  return basename(dirname(transcript)) === SIDE_CHATS
}

/** Null when the header cannot be read, whatever the cause. */
export function headerOf(transcript: string): z.infer<typeof Header> | null {
  try {
    return headerIn(transcript, Header)
  } catch {
    return null
  }
}

/** `parent` is also set for a fork and after `/compact`, which are conversations of their own. */
function factsOf(header: Fields, transcript: string): SessionFacts {
  const title = stringOf(header.title)
  const parentId = stringOf(isSideChat(transcript) ? header.parent : header.callingSessionId)
  return {
    cwd: stringOf(header.cwd),
    ...(header.isSessionTitleManuallySet === true ? { name: title } : { title }),
    ...(parentId && { parentId }),
  }
}

export function interpret(line: Fields, transcript: string): Reading | null {
  const { type, timestamp: time } = line
  if (type === 'session_start') return { facts: factsOf(line, transcript) }
  if (type === 'compaction_state')
    return { entries: [{ role: 'note', text: textOf(line.summaryText) }], time }
  const { role, content, visibility } = fieldsOf(line.message)
  if (type !== 'message' || (role !== 'user' && role !== 'assistant')) return null
  // `user_only` marks hook runs and notices, and `llm_only` context for the model.
  if (visibility === 'user_only' || visibility === 'llm_only') return null
  return { entries: entriesOfBlocks(role, content, NOT_TYPED), time }
}
