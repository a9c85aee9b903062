import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser'
import * as z from 'zod'
import { AGENT_IDS, isAgentId } from '../../../shared/protocol/agents'
import { messageOf } from '../../../shared/protocol/messages'
import type { HostState } from '../../../shared/protocol/state'
import { COMMAND_IDS } from '../../../shared/window/commands'
import { parseKeys } from '../../../shared/window/shortcuts'
import { customAgentsSchema } from '../../agents/custom/definition'
import { commandSchema as command, joinWords } from '../../agents/words'
import { readIfPresent } from '../../base/files'
import { maskArguments } from '../../base/secrets'
import { decodeText } from '../../base/text'
import { launcherSchema } from '../../machine/settings/launchers'

export const SETTINGS_VERSION = 1

const keys = z
  .string()
  .refine((text) => parseKeys(text) !== null, 'must be keys such as "Ctrl+Shift+K"')

/** The descriptions are the comments in a new settings file, and an editor's hints. */
export const settingsSchema = z.object({
  version: z.int().min(1).default(SETTINGS_VERSION),
  theme: z
    .enum(['system', 'light', 'dark'])
    .default('system')
    .describe('"system", "light" or "dark".'),
  fontSize: z.number().min(6).max(72).default(13).describe("The terminals' text size."),
  fontFamily: z
    .string()
    .min(1)
    .nullable()
    .default(null)
    .describe('A font to use in place of JetBrains Mono.'),
  scrollback: z
    .int()
    .min(0)
    .max(100_000)
    .default(10_000)
    .describe('Lines that each pane keeps, up to 100000.'),
  shell: z
    .string()
    .min(1)
    .nullable()
    .default(null)
    .describe('The program for shell panes, in place of your login shell.'),
  editor: command
    .nullable()
    .default(null)
    .describe('Opens a path that you click, such as "code --goto {file}:{line}:{column}".'),
  shortcuts: z
    .partialRecord(z.enum(COMMAND_IDS), keys.nullable())
    .default({})
    .describe('Keys by command, such as {"tab.new": "Alt+T"}; null for none.'),
  prefixKey: keys
    .nullable()
    .default(null)
    .describe('Turns on tmux-style keys after this one, such as "Ctrl+B".'),
  menuBar: z.boolean().default(false).describe("Shows the system's menu bar on Linux and Windows."),
  notifications: z
    .boolean()
    .default(true)
    .describe('Tells you when an agent out of view finishes or waits.'),
  restore: z
    .enum(['auto', 'ask'])
    .default('auto')
    .describe('"ask" leaves agents waiting after a start until you choose Restore session.'),
  keepRunningAfterQuit: z
    .boolean()
    .default(false)
    .describe('Runs panes in a headless host, which outlives the app.'),
  startAtLogin: z.boolean().default(false).describe('Opens Reprise when you log in.'),
  sleepAfterMinutes: z
    .number()
    .positive()
    .nullable()
    .default(null)
    .describe('Puts an agent to sleep once it has been idle this long.'),
  keepPermissionBypass: z
    .boolean()
    .default(true)
    .describe('false resumes every agent without flags that skip permission prompts.'),
  agents: z
    .record(z.string(), z.strictObject({ command: command.optional() }))
    .default({})
    .describe('Commands by agent, such as {"claude": {"command": "claude --model opus"}}.'),
  launchers: z
    .record(z.string().trim().min(1).max(60), launcherSchema)
    .default({})
    .describe('Named ways to start an agent, for the new-pane menu.'),
  customAgents: customAgentsSchema.default({}).describe('Agents that are not built in.'),
  wrappers: z
    .record(z.string(), z.enum(AGENT_IDS))
    .default({})
    .describe("A program's name or path, and the agent that it passes its arguments to."),
  runAgain: z
    .array(command)
    .default([])
    .describe(
      'Commands that a restore starts again unasked. A last word of "*" stands for any others.',
    ),
  historyFolders: z
    .array(z.string().min(1))
    .default([])
    .describe("More places for History to look: an agent's store, or a home folder."),
  nodeMirror: z
    .url({ protocol: /^https?$/ })
    .default('https://nodejs.org/dist')
    .describe('Where Node is downloaded for a remote that has none.'),
})

export type Settings = z.infer<typeof settingsSchema>

export const DEFAULT_SETTINGS: Settings = settingsSchema.parse({})

/** The parts that clients see. */
export function shownSettings(settings: Settings): Pick<HostState, 'appearance' | 'preferences'> {
  const { theme, fontSize, fontFamily, scrollback, editor, agents } = settings
  const {
    restore,
    shell,
    keepPermissionBypass,
    sleepAfterMinutes,
    notifications,
    keepRunningAfterQuit,
  } = settings
  const { startAtLogin, menuBar, prefixKey, shortcuts } = settings
  const commands = Object.entries(agents).flatMap(([id, agent]) =>
    agent.command ? [[id, joinWords(maskArguments(agent.command))]] : [],
  )
  return {
    appearance: { theme, fontSize, fontFamily, scrollback },
    preferences: {
      ...{
        restore,
        shell,
        keepPermissionBypass,
        sleepAfterMinutes,
        notifications,
        keepRunningAfterQuit,
      },
      ...{ startAtLogin, menuBar, prefixKey, shortcuts },
      editor: editor && joinWords(editor),
      agentCommands: Object.fromEntries(commands),
    },
  }
}

export interface SettingsReading {
  settings: Settings
  problems: string[]
}

export function syntaxProblem(text: string, { error, offset }: ParseError): string {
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
    if (!Object.hasOwn(settingsSchema.shape, name)) {
      if (name !== '$schema') problems.push(`"${name}" is not a setting`)
      continue
    }
    const key = name as keyof Settings
    const parsed = settingsSchema.shape[key].safeParse(value)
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
