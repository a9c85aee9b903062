import type { Entry } from '../history-contract'
import type { Flag } from './arguments'
import { type Fields, fieldsOf, jsonText, listOf, stringOf } from './loose-json'
import { aside, inTag, replyIn, shellEscape } from './typed-text'
import { isOn } from './yargs-parser'

const SHELL_ESCAPE =
  /^I ran the following shell command:\n```sh\n(.*?)\n```\s+This produced the following result:\s(.*)/s
const STEERING = /^User (steering update|hints):\s<user_input>/
const REPLY =
  /^(?:Plan rejected\. User feedback|User has provided the following answers):\s(.*?)(?:\s+The plan is stored at: .*)?$/s

export function isYolo(flag: Flag): boolean {
  if (flag.name === '--approval-mode') return flag.values[0] === 'yolo'
  return flag.name === '--yolo' && isOn(flag)
}

/** A message's content is a string, a part, or a list of either. */
export function partsOf(content: unknown): Fields[] {
  return listOf([content].flat().map((part) => (typeof part === 'string' ? { text: part } : part)))
}

function userEntries(text: string): Entry[] {
  const [, command, output = ''] = SHELL_ESCAPE.exec(text) ?? []
  if (command) return [...shellEscape(command), { role: 'note', text: output }]
  return STEERING.test(text) ? aside(inTag(text, 'user_input')) : [{ role: 'user', text }]
}

/** None for a thought. */
export function entriesOfPart(role: Entry['role'], part: Fields): Entry[] {
  if (part.functionCall) {
    const { name, args } = fieldsOf(part.functionCall)
    return [{ role: 'tool', tool: stringOf(name) ?? 'tool', text: jsonText(args) }]
  }
  if (part.functionResponse) {
    const response = fieldsOf(fieldsOf(part.functionResponse).response)
    const text = jsonText(response.output ?? response.error ?? response)
    return [{ role: 'tool', text }, ...replyIn(text, REPLY)]
  }
  if (part.inlineData || part.fileData) return [{ role, text: '[attachment]' }]
  if (part.thought) return []
  const text = stringOf(part.text) ?? ''
  return role === 'user' ? userEntries(text) : [{ role, text }]
}
