// Writes to the settings file. It is the user's: only the value that is set changes.
import { accessSync, constants, lstatSync, readFileSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import {
  applyEdits,
  findNodeAtLocation,
  modify,
  type ParseError,
  parse,
  parseTree,
} from 'jsonc-parser'
import * as z from 'zod'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import { writeIfChanged } from '../../agents/kit/files'
import { decodeText } from '../../base/text'
import { givenTwice, parseSettings, syntaxProblem } from './parse-settings'
import { DEFAULT_SETTINGS, SETTINGS_VERSION, settingsSchema } from './settings'

const SCHEMA_FILE = 'settings.schema.json'
const UP_TO_COMMA = /^((?:\s|\/\/.*\r?\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*),/

function template(): string {
  const entries = Object.entries(settingsSchema.shape).flatMap(([name, { description }]) =>
    description
      ? `\n  // ${description}\n  // "${name}": ${JSON.stringify(DEFAULT_SETTINGS[name as 'theme'])},\n`
      : [],
  )
  const heading = `// Changes apply as you save. To change a default, take the "//" off its line.\n`
  return `${heading}{\n  "$schema": "./${SCHEMA_FILE}",\n  "version": ${SETTINGS_VERSION},\n${entries.join('')}}\n`
}

/** Makes a commented file if there is none, and puts the schema beside it for editors. */
export function prepareSettingsFile(file: string): void {
  const { properties } = z.toJSONSchema(settingsSchema, {
    io: 'input',
    target: 'draft-7',
    unrepresentable: 'any',
  })
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    type: 'object',
    allowComments: true,
    allowTrailingCommas: true,
    additionalProperties: false,
    properties: { $schema: { type: 'string' }, ...properties },
  }
  writeIfChanged(join(dirname(file), SCHEMA_FILE), `${JSON.stringify(schema, null, 2)}\n`)
  if (!lstatSync(file, { throwIfNoEntry: false })) writeIfChanged(file, template())
}

/** Not by jsonc-parser, which takes the comments around it too, and can leave a lone comma. */
function withoutSetting(text: string, path: string[]): string {
  const tree = parseTree(text, [], { allowTrailingComma: true })
  const property = tree && findNodeAtLocation(tree, path)?.parent
  if (!property) return text
  const before = text.slice(0, property.offset)
  const after = text.slice(property.offset + property.length).replace(UP_TO_COMMA, '$1')
  const restOfLine = /^[ \t]*\r?\n/
  const isAlone = /\n[ \t]*$/.test(before) && restOfLine.test(after)
  return isAlone ? before.replace(/[ \t]*$/, '') + after.replace(restOfLine, '') : before + after
}

/** @param value undefined goes back to the default */
export function editSettings(text: string, path: string[], value: unknown): string {
  const errors: ParseError[] = []
  parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  if (errors[0]) throw new Error(syntaxProblem(text, errors[0]))
  const formattingOptions = {
    insertSpaces: !/^\t/m.test(text),
    tabSize: 2,
    eol: text.includes('\r\n') ? '\r\n' : '\n',
  }
  const edited =
    value === undefined
      ? withoutSetting(text, path)
      : applyEdits(text, modify(text, path, value, { formattingOptions }))
  const before = parseSettings(text).problems
  const problem = parseSettings(edited).problems.find((one) => !before.includes(one))
  if (problem) throw new HostError('invalid', `${problem}.`)
  // The edit would go to the first of the two, which does not count.
  const paths = path.map((_, depth) => path.slice(0, depth + 1).join('.'))
  const twice = before.find((one) => paths.some((name) => one === givenTwice(name)))
  if (twice) throw new Error(twice)
  return edited
}

/** The forms that `decodeText` reads: UTF-8, and after a byte order mark UTF-8 or either UTF-16. */
const ENCODERS: ((text: string) => Buffer)[] = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\uFEFF${text}`),
  (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
]

export function changeSetting(file: string, path: string[], value: unknown): void {
  try {
    prepareSettingsFile(file)
    accessSync(file, constants.W_OK)
    const bytes = readFileSync(file)
    const text = decodeText(bytes)
    // Written back only in a form that gives these very bytes, so the edit changes nothing else.
    const encode = ENCODERS.find((one) => one(text).equals(bytes))
    if (!encode) throw new Error('it is neither UTF-8 nor UTF-16')
    writeIfChanged(realpathSync(file), encode(editSettings(text, path, value)))
  } catch (error) {
    if (error instanceof HostError) throw error
    throw new HostError('failed', `${file} was left as it is (${messageOf(error)}). Mend it first.`)
  }
}
