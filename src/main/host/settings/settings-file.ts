// Writes to the settings file. It is the user's: only the value that is set changes.
import { lstatSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { applyEdits, modify, type ParseError, parse } from 'jsonc-parser'
import { z } from 'zod'
import { HostError, messageOf } from '../../../shared/protocol'
import { writeIfChanged } from '../../agents/common/files'
import { decodeText, readIfPresent } from '../../files/files'
import {
  DEFAULT_SETTINGS,
  parseSettings,
  SETTINGS_VERSION,
  settingsSchema,
  syntaxProblem,
} from './settings'

const SCHEMA_FILE = 'settings.schema.json'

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
  const edited = applyEdits(text, modify(text, path, value, { formattingOptions }))
  const before = parseSettings(text).problems
  const problem = parseSettings(edited).problems.find((one) => !before.includes(one))
  if (problem) throw new HostError('invalid', `${problem}.`)
  return edited
}

export function changeSetting(file: string, path: string[], value: unknown): void {
  prepareSettingsFile(file)
  const bytes = readIfPresent(file) ?? Buffer.alloc(0)
  const hasMark = bytes[0] === 0xef || bytes[0] === 0xff
  try {
    writeIfChanged(
      realpathSync(file),
      (hasMark ? '\uFEFF' : '') + editSettings(decodeText(bytes), path, value),
    )
  } catch (error) {
    if (error instanceof HostError) throw error
    throw new HostError('failed', `${file} was left as it is (${messageOf(error)}). Mend it first.`)
  }
}
