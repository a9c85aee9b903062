// A repository's `.reprise.json`. Each part is checked only when it is used, so a fault in one spares the other.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type ParseError, parse } from 'jsonc-parser'
import * as z from 'zod'
import { describeIssues } from '../../../shared/protocol/fields'
import type { PlannedPane } from '../../../shared/protocol/git'
import { HostError } from '../../../shared/protocol/messages'
import { findAgent } from '../../agents/lookup'
import { commandSchema, joinWords } from '../../agents/words'
import { readIfPresent } from '../../base/files'
import { decodeText } from '../../base/text'

export const REPOSITORY_FILE = '.reprise.json'
const MOST_PANES = 24

const setUpPart = z.looseObject({ setup: z.string().trim().min(1).max(4000).optional() })

const paneSchema = z
  .strictObject({
    agent: z.string().max(200).optional(),
    command: commandSchema.optional(),
    cwd: z
      .string()
      .max(1000)
      .refine(
        (path) => !/^[/\\~]|:|(^|[/\\])\.\.([/\\]|$)/.test(path),
        'must be a folder inside the repository',
      )
      .default(''),
    split: z.enum(['right', 'below'], 'must be "right" or "below"').optional(),
  })
  .refine(({ agent, command }) => !(agent && command), 'must have an agent or a command, not both')
const layoutPart = z.looseObject({ layout: z.array(paneSchema).max(MOST_PANES).default([]) })

function readPart<Part>(root: string, schema: z.ZodType<Part>, example: string): Part {
  const file = join(root, REPOSITORY_FILE)
  const errors: ParseError[] = []
  const text = decodeText(readIfPresent(file) ?? Buffer.alloc(0))
  const read = schema.safeParse(
    parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {},
  )
  if (read.success && errors.length === 0) return read.data
  const line = errors[0] && text.slice(0, errors[0].offset).split('\n').length
  const cause =
    read.error && !line ? describeIssues(read.error) : `it is not valid JSON at line ${line}`
  throw new HostError('invalid', `${file} must look like ${example}. As it is, ${cause}.`)
}

export function setUpIn(root: string): string | undefined {
  return readPart(root, setUpPart, '{"setup": "npm ci"}').setup
}

function problemOf(agent: string | undefined, folder: string): string | undefined {
  if (agent !== undefined && !findAgent(agent)) return 'Reprise knows no such agent.'
  return existsSync(folder) ? undefined : 'There is no such folder.'
}

export function layoutIn(root: string): PlannedPane[] {
  const { layout } = readPart(
    root,
    layoutPart,
    '{"layout": [{"agent": "claude"}, {"command": "npm start", "split": "right"}]}',
  )
  return layout.map(({ agent, command, cwd, split }) => ({
    ...{ agent, argv: command, line: command && joinWords(command), cwd: join(root, cwd) },
    problem: problemOf(agent, join(root, cwd)),
    split: split && (split === 'right' ? 'row' : 'column'),
  }))
}
