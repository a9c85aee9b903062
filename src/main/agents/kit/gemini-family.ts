import type { Entry } from '../history-contract'
import type { Flag } from './arguments'
import { type Fields, fieldsOf, jsonText, listOf, stringOf } from './loose-json'
import { isOn } from './yargs-parser'

export function isYolo(flag: Flag): boolean {
  if (flag.name === '--approval-mode') return flag.values[0] === 'yolo'
  return flag.name === '--yolo' && isOn(flag)
}

/** A message's content is a string, a part, or a list of either. */
export function partsOf(content: unknown): Fields[] {
  return listOf([content].flat().map((part) => (typeof part === 'string' ? { text: part } : part)))
}

/** Null for a thought. */
export function entryOfPart(role: Entry['role'], part: Fields): Entry | null {
  if (part.functionCall) {
    const { name, args } = fieldsOf(part.functionCall)
    return { role: 'tool', tool: stringOf(name) ?? 'tool', text: jsonText(args) }
  }
  if (part.functionResponse) {
    const response = fieldsOf(fieldsOf(part.functionResponse).response)
    return { role: 'tool', text: jsonText(response.output ?? response.error ?? response) }
  }
  if (part.inlineData || part.fileData) return { role, text: '[attachment]' }
  return part.thought ? null : { role, text: stringOf(part.text) ?? '' }
}
