import type { Entry, Reading } from '../history-contract'
import { entriesOfBlocks } from '../kit/content-blocks'
import { type Fields, fieldsOf, stringOf, textOf } from '../kit/loose-json'

const NOT_TYPED =
  /^\s*<(command-(name|message)|local-command-\w+|system-reminder|task-notification|bash-std\w+)>/

export const INTERRUPTION = '[Request interrupted by user'

function queuedIn({ attachment }: Fields): Fields | null {
  const fields = fieldsOf(attachment)
  return fields.type === 'queued_command' ? fields : null
}

export function interpret(line: Fields): Reading | null {
  const { type } = line
  if (type === 'custom-title') return { facts: { name: stringOf(line.customTitle) } }
  if (type === 'ai-title') return { facts: { title: stringOf(line.aiTitle) } }
  // A prompt that is typed in mid-turn is filed as an attachment.
  const { commandMode = 'prompt', prompt } = queuedIn(line) ?? {}
  if (prompt && commandMode === 'prompt')
    return { entries: entriesOfBlocks('user', prompt, NOT_TYPED), time: line.timestamp }
  if ((type !== 'user' && type !== 'assistant') || line.isMeta) return null
  const { content } = fieldsOf(line.message)
  const isInterruption = type === 'user' && textOf(content).startsWith(INTERRUPTION)
  const entries: Entry[] =
    line.isCompactSummary || isInterruption
      ? [{ role: 'note', text: textOf(content) }]
      : entriesOfBlocks(type, content, NOT_TYPED)
  return { entries, time: line.timestamp, facts: { cwd: stringOf(line.cwd) } }
}

export function isContext(line: Fields): boolean {
  return queuedIn(line) !== null || Boolean(interpret(line)?.entries?.length)
}
