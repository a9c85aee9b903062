// Reads agents' own settings, which are JSON with comments.
import { type ParseError, type ParseOptions, parse } from 'jsonc-parser'
import { textOrEmpty } from './files'
import { type Fields, fieldsOf } from './loose-json'

/** For settings that Reprise passes on to the agent, where a part must not be lost. Throws on any error. */
export function parseSettings(file: string, text: string, options: ParseOptions = {}): Fields {
  const errors: ParseError[] = []
  const settings: unknown = parse(text.trim() || '{}', errors, options)
  if (errors.length > 0) throw new Error(`${file} is not valid JSON.`)
  return fieldsOf(settings)
}

/** As much as can be read of a file, which may be missing or damaged. */
export function settingsIn(file: string): Fields {
  return fieldsOf(parse(textOrEmpty(file)))
}

/** A setting's value in the first of these files that sets it. */
export function findSetting(
  strongestFirst: string[],
  ...path: string[]
): { file: string; value: unknown } | undefined {
  const valueIn = (file: string): unknown =>
    path.reduce<unknown>((inner, key) => fieldsOf(inner)[key], settingsIn(file))
  return strongestFirst
    .map((file) => ({ file, value: valueIn(file) }))
    .find(({ value }) => value !== undefined)
}
