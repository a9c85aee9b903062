// Before September 2025 a rollout had a bare header, and then the model's items with no envelope.
import type { Entry, Reading } from '../history-contract'
import { type Fields, textOf } from '../kit/loose-json'

const INJECTED = /^\s*<(environment_context|user_instructions)>/
const UNRESUMABLE = 'It is in a format of an early Codex, which today’s Codex does not resume.'

export function interpretEarlyLine(line: Fields): Reading | null {
  const { type, role, id, timestamp } = line
  if (type === undefined && id && timestamp)
    return { time: timestamp, facts: { unresumable: UNRESUMABLE } }
  if (type !== 'message' || (role !== 'user' && role !== 'assistant')) return null
  const entry: Entry = { role, text: textOf(line.content) }
  if (role === 'assistant' || !INJECTED.test(entry.text)) return { entries: [entry] }
  const [, inTags, inWords] =
    /<cwd>(.*)<\/cwd>|Current working directory: (.*)/.exec(entry.text) ?? []
  return { facts: { cwd: inTags ?? inWords } }
}
