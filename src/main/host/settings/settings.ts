import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser'
import { z } from 'zod'
import { AGENT_IDS, isAgentId } from '../../../shared/agents'
import { messageOf } from '../../../shared/protocol'
import { customAgentsSchema } from '../../agents/custom/definition'
import { commandSchema as command } from '../../agents/words'
import { decodeText, readIfPresent } from '../../files/files'
import { launcherSchema } from './launchers'

export const SETTINGS_VERSION = 1

const schema = z.object({
  version: z.int().min(1).default(SETTINGS_VERSION),
  restore: z.enum(['auto', 'ask']).default('auto'),
  shell: z.string().min(1).nullable().default(null),
  agents: z.record(z.string(), z.strictObject({ command: command.optional() })).default({}),
  customAgents: customAgentsSchema.default({}),
  launchers: z.record(z.string().trim().min(1).max(60), launcherSchema).default({}),
  /** A program's name or path, and the agent that it forwards its arguments to. */
  wrappers: z.record(z.string(), z.enum(AGENT_IDS)).default({}),
  /** Commands that a restore starts again unasked. A last word of `*` stands for any others. */
  runAgain: z.array(command).default([]),
  keepPermissionBypass: z.boolean().default(true),
  /** Where the official builds of Node come from, for remotes that have none. */
  nodeMirror: z.url({ protocol: /^https?$/ }).default('https://nodejs.org/dist'),
  /** More places to look for sessions: a store, or a home folder that has some. */
  historyFolders: z.array(z.string().min(1)).default([]),
  theme: z.enum(['system', 'light', 'dark']).default('system'),
  fontSize: z.number().min(6).max(72).default(13),
  fontFamily: z.string().min(1).nullable().default(null),
  scrollback: z.int().min(0).max(100_000).default(10_000),
})

export type Settings = z.infer<typeof schema>

export const DEFAULT_SETTINGS: Settings = schema.parse({})

export interface SettingsReading {
  settings: Settings
  problems: string[]
}

function syntaxProblem(text: string, { error, offset }: ParseError): string {
  const line = text.slice(0, offset).split(/\r\n?|\n/).length
  const what = printParseErrorCode(error).replace(/\B[A-Z]/g, ' $&')
  return `line ${line}: ${what.toLowerCase()}`
}

/** A mistake costs only the setting it is in, which keeps its `previous` value. */
export function parseSettings(text: string, previous = DEFAULT_SETTINGS): SettingsReading {
  const errors: ParseError[] = []
  const raw: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const problems = errors.slice(0, 1).map((error) => syntaxProblem(text, error))
  if (raw !== undefined && (typeof raw !== 'object' || raw === null || Array.isArray(raw))) {
    return { settings: previous, problems: ['it must hold one object: { … }'] }
  }

  // After a syntax error, a setting that seems absent may only be unreadable.
  const settings = { ...(errors.length > 0 ? previous : DEFAULT_SETTINGS) }
  for (const [name, value] of Object.entries(raw ?? {})) {
    if (!Object.hasOwn(schema.shape, name)) {
      if (name !== '$schema') problems.push(`"${name}" is not a setting`)
      continue
    }
    const key = name as keyof Settings
    const parsed = schema.shape[key].safeParse(value)
    Object.assign(settings, { [key]: parsed.success ? parsed.data : previous[key] })
    const [issue] = parsed.error?.issues ?? []
    if (issue) problems.push(`"${[name, ...issue.path].join('.')}": ${issue.message}`)
  }
  for (const agent of Object.keys(settings.agents)) {
    if (!AGENT_IDS.some((id) => id === agent)) {
      problems.push(`"agents.${agent}" is not one of ${AGENT_IDS.join(', ')}`)
    }
  }
  for (const [name, { agent }] of Object.entries(settings.launchers)) {
    if (!isAgentId(agent) && !Object.hasOwn(settings.customAgents, agent))
      problems.push(
        `"launchers.${name}.agent": "${agent}" is not one of ${AGENT_IDS.join(', ')}, or in "customAgents"`,
      )
  }
  if (settings.version > SETTINGS_VERSION) {
    problems.push('it is from a newer Reprise, so some settings may not apply')
  }
  return { settings, problems }
}

export function readSettings(file: string, previous = DEFAULT_SETTINGS): SettingsReading {
  try {
    return parseSettings(decodeText(readIfPresent(file) ?? Buffer.alloc(0)), previous)
  } catch (error) {
    return { settings: previous, problems: [messageOf(error)] }
  }
}
