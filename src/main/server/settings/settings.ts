import * as z from 'zod'
import { AGENT_IDS } from '../../../shared/protocol/agents'
import { paletteSchema } from '../../../shared/protocol/fields'
import type { HostState } from '../../../shared/protocol/state'
import { COMMAND_IDS } from '../../../shared/window/commands'
import { parseKeys } from '../../../shared/window/shortcuts'
import { customAgentsSchema } from '../../agents/custom/definition'
import { commandSchema as command, joinWords } from '../../agents/words'
import { maskArguments } from '../../base/secrets'
import { launcherSchema } from '../../machine/settings/launchers'
import type { MachineSettings } from '../../machine/settings/machine-settings'

export const SETTINGS_VERSION = 1

const keys = z
  .string()
  .refine((text) => parseKeys(text) !== null, 'must be keys such as "Ctrl+Shift+K"')

const schemeName = z.string().min(1).nullable().default(null)

/** The descriptions are the comments in a new settings file, and an editor's hints. */
export const settingsSchema = z.object({
  version: z.int().min(1).default(SETTINGS_VERSION),
  theme: z
    .enum(['system', 'light', 'dark'])
    .default('system')
    .describe('"system", "light" or "dark".'),
  darkScheme: schemeName.describe('The terminals\' colours in the dark theme, such as "Nord".'),
  lightScheme: schemeName.describe('The same in the light theme, such as "Solarized Light".'),
  schemes: z
    .record(z.string(), paletteSchema)
    .default({})
    .describe('Colour schemes by name. "reprise scheme import" adds one.'),
  cursorStyle: z
    .enum(['block', 'bar', 'underline'])
    .default('block')
    .describe('"block", "bar" or "underline".'),
  cursorBlink: z.boolean().default(false).describe('Makes the cursor blink.'),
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
  optionAsMeta: z
    .boolean()
    .default(false)
    .describe('On macOS, sends Option to programs as Meta, in place of typing special characters.'),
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
  continueAfterLimit: z
    .boolean()
    .default(false)
    .describe('Asks an agent that hit a rate limit to continue, once the limit resets.'),
  checkpoints: z
    .boolean()
    .default(true)
    .describe("Keeps the working tree at each turn's end, under a private ref of its repository."),
  stayAwake: z
    .boolean()
    .default(false)
    .describe(
      'Keeps the computer from sleeping while an agent works. The screen may still go off.',
    ),
  onEvent: command
    .nullable()
    .default(null)
    .describe('Runs for each event, such as the end of a turn, with its JSON on standard input.'),
  mcp: z
    .boolean()
    .default(false)
    .describe(
      'Starts Claude Code and Codex with tools to read panes and History, and prompt other agents.',
    ),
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

export type Settings = z.infer<typeof settingsSchema> & Pick<MachineSettings, 'unusable'>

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
  const { darkScheme, lightScheme, schemes, cursorStyle, cursorBlink } = settings
  const { continueAfterLimit, checkpoints, stayAwake, mcp } = settings
  const { startAtLogin, menuBar, optionAsMeta, prefixKey, shortcuts } = settings
  const commands = Object.entries(agents).flatMap(([id, agent]) =>
    agent.command ? [[id, joinWords(maskArguments(agent.command))]] : [],
  )
  return {
    appearance: {
      theme,
      fontSize,
      fontFamily,
      scrollback,
      ...{ darkScheme, lightScheme, schemes, cursorStyle, cursorBlink },
    },
    preferences: {
      ...{
        restore,
        shell,
        keepPermissionBypass,
        sleepAfterMinutes,
        notifications,
        keepRunningAfterQuit,
      },
      ...{ startAtLogin, menuBar, optionAsMeta, prefixKey, shortcuts },
      ...{ continueAfterLimit, checkpoints, stayAwake, mcp },
      editor: editor && joinWords(editor),
      agentCommands: Object.fromEntries(commands),
    },
  }
}
