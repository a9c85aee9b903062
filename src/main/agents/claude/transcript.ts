import type { Entry, Reading } from '../history-contract'
import { entriesOfBlocks } from '../kit/content-blocks'
import { type Fields, fieldsOf, stringOf, textOf } from '../kit/loose-json'
import { answersIn, aside, inTag, shellEscape } from '../kit/typed-text'

const NOT_TYPED = /^\s*<(local-command-\w+|system-reminder|task-notification|bash-std\w+)>/
const FROM_ANOTHER_AGENT = /^\s*<(teammate|cross-session)-message[ >]/
/** Claude Code may add a note of its own after the user's words. */
const REFUSAL =
  /^The user doesn't want to proceed with .*? the user said:\s(.*?)(\n\nNote: The user's next message .*)?$/s

/** Claude Code puts tags, and line ends, around a long paste. */
const PASTE = /\n{0,2}<pasted_content id="(\w+)">\n(.*?)\n<\/pasted_content id="\1">\n?/gs

export const INTERRUPTION = '[Request interrupted by user'

export function withoutPasteTags(text: string, between = ''): string {
  return text.replace(PASTE, `${between}$2${between}`)
}

function queuedIn({ attachment }: Fields): Fields | null {
  const fields = fieldsOf(attachment)
  return fields.type === 'queued_command' ? fields : null
}

/** A skill begins a turn. Of Claude Code's own commands, only those with arguments say anything. */
function slashCommand(text: string, isSkill: boolean): Entry[] {
  const words = inTag(text, 'command-args')?.trim()
  const typed = [inTag(text, 'command-name'), words].filter(Boolean).join(' ')
  if (isSkill) return [{ role: 'user', text: typed }]
  return words ? aside(typed) : []
}

/** Turns the tags in which Claude Code files a command back into what was typed. */
function asTyped(entry: Entry): Entry[] {
  const { role, text } = entry
  if (role === 'tool' && !entry.tool) return [entry, ...aside(REFUSAL.exec(text)?.[1])]
  if (role !== 'user') return [entry]
  if (FROM_ANOTHER_AGENT.test(text)) return [{ role: 'note', text }]
  const tag = /^\s*<([\w-]+)>/.exec(text)?.[1]
  if (tag === 'command-name' || tag === 'command-message')
    return slashCommand(text, tag === 'command-message')
  if (tag === 'bash-input') return shellEscape(inTag(text, tag))
  if (tag === 'user-memory-input') return aside(`# ${inTag(text, tag) ?? text}`)
  const plain = withoutPasteTags(text, '\n')
  return [plain === text ? entry : { ...entry, text: plain.trim() }]
}

function entriesOf(role: 'user' | 'assistant', content: unknown): Entry[] {
  return entriesOfBlocks(role, content, NOT_TYPED).flatMap(asTyped)
}

/** The answers to the tool that asks questions, and the notes that the user added to them. */
function answersOf({ toolUseResult }: Fields): Entry[] {
  const { questions, answers, annotations } = fieldsOf(toolUseResult)
  const notes = Object.values(fieldsOf(annotations)).map((one) => fieldsOf(one).notes)
  return questions ? answersIn([answers, notes]) : []
}

export function interpret(line: Fields): Reading | null {
  const { type, timestamp: time } = line
  if (type === 'custom-title') return { facts: { name: stringOf(line.customTitle) } }
  if (type === 'ai-title') return { facts: { title: stringOf(line.aiTitle) } }
  if (type === 'system' && line.subtype === 'local_command')
    return { entries: slashCommand(textOf(line.content), false), time }
  // A prompt that is typed in mid-turn is filed as an attachment.
  const { commandMode = 'prompt', prompt } = queuedIn(line) ?? {}
  if (prompt && commandMode === 'prompt') return { entries: entriesOf('user', prompt), time }
  if (type !== 'user' && type !== 'assistant') {
    const isBookkeeping = !line.message && (line.sessionId ?? line.leafUuid ?? line.messageId)
    return isBookkeeping ? {} : null
  }
  if (line.isMeta) return {}
  if (!line.message) return null
  const { content } = fieldsOf(line.message)
  const isInterruption = type === 'user' && textOf(content).startsWith(INTERRUPTION)
  const entries: Entry[] =
    line.isCompactSummary || isInterruption
      ? [{ role: 'note', text: textOf(content) }]
      : [...entriesOf(type, content), ...answersOf(line)]
  return { entries, time, facts: { cwd: stringOf(line.cwd) } }
}

export function isContext(line: Fields): boolean {
  return queuedIn(line) !== null || Boolean(interpret(line)?.entries?.some((one) => !one.isAside))
}
