import type { Entry, Reading } from '../history-contract'
import { entriesOfBlocks } from '../kit/content-blocks'
import { type Fields, fieldsOf, stringOf, textOf } from '../kit/loose-json'

const NOT_TYPED =
  /^\s*<(command-(name|message)|local-command-\w+|system-reminder|task-notification|bash-std\w+)>/

export function interpret(line: Fields): Reading | null {
  const { type } = line
  if (type === 'custom-title') return { facts: { name: stringOf(line.customTitle) } }
  if (type === 'ai-title') return { facts: { title: stringOf(line.aiTitle) } }
  if ((type !== 'user' && type !== 'assistant') || line.isMeta) return null
  const { content } = fieldsOf(line.message)
  const entries: Entry[] = line.isCompactSummary
    ? [{ role: 'note', text: textOf(content) }]
    : entriesOfBlocks(type, content, NOT_TYPED)
  return { entries, time: line.timestamp, facts: { cwd: stringOf(line.cwd) } }
}

/** A prompt that is typed in mid-turn is filed as an attachment. */
export function isContext(line: Fields): boolean {
  const isQueued = fieldsOf(line.attachment).type === 'queued_command'
  return isQueued || Boolean(interpret(line)?.entries?.length)
}
