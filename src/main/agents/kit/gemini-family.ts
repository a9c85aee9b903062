// What Gemini CLI shares with the agents that were forked from it.
import { readFileSync } from 'node:fs'
import { type ParseError, parse } from 'jsonc-parser'
import type { Entry } from '../history-contract'
import type { Flag } from './arguments'
import { textOrEmpty, unlessMissing } from './files'
import { fieldsOf, jsonText, listOf, stringOf } from './loose-json'
import { isOn } from './yargs-parser'

type Fields = Record<string, unknown>

export function isYolo(flag: Flag): boolean {
  if (flag.name === '--approval-mode') return flag.values[0] === 'yolo'
  return flag.name === '--yolo' && isOn(flag)
}

/** Settings may have comments. Null when the file is not there; throws when it does not parse. */
export function readSettings(file: string): Fields | null {
  const text = unlessMissing(() => readFileSync(file, 'utf8'))
  if (text === null) return null
  const errors: ParseError[] = []
  const settings: unknown = parse(text.trim() || '{}', errors)
  if (errors.length > 0) throw new Error(`${file} is not valid JSON.`)
  return fieldsOf(settings)
}

/** A setting's value in the first of these files that has one. */
export function findSetting(
  strongestFirst: string[],
  ...path: string[]
): { file: string; value: unknown } | undefined {
  return strongestFirst
    .map((file) => {
      const settings: unknown = parse(textOrEmpty(file).trim())
      return { file, value: path.reduce((inner, key) => fieldsOf(inner)[key], settings) }
    })
    .find(({ value }) => value !== undefined)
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
