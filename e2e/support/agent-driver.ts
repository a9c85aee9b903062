// What the tests need to know to run a real agent. Each has a file in `e2e/drivers`, named by its id.
import { readdirSync } from 'node:fs'
import type { Reprise } from './reprise'

interface Place {
  home: string
  modelUrl: string
}

export interface AgentDriver {
  /** Writes the config that takes it past its first run, on the mock. @returns the variables it needs */
  setUp?(place: Place): Record<string, string>
  /** Answers its question about trusting a folder. */
  trust?(home: string, folder: string): void
  /** Files of the user's, under the home, that hooks must leave as they were. */
  configFiles: string[]
  /** What the agent itself adds to those. */
  ownAdditions?: RegExp
  /** On screen once it can take a prompt, whether it is fresh or resumed. */
  readyText: string
  /** Followed by a prompt, these words run one turn in a new session. */
  oneTurn: string[]
  /** A flag that chooses a model, and the name under which the mock then hears of that. */
  otherModel: { args: string[]; name: string }
  /** Its tool for shell commands, and how to make it ask before that runs. */
  shell: {
    tool: string
    input(command: string): object
    args?: string[]
    /** Null for an agent that never asks. */
    approval: { text: string; keys: string } | null
  }
  /** The command for a new conversation, and the question that follows it, if any. */
  startOver: { command: string; question?: { text: string; keys: string } }
  quitCommand: string
  /** Waits until it takes commands again, where that comes later than the end of the turn. */
  untilFree?(reprise: Reprise, pane: string): Promise<void>
}

const folder = new URL('../drivers/', import.meta.url)
const ids = readdirSync(folder).flatMap((name) => /^(.*)\.ts$/.exec(name)?.[1] ?? [])

export const DRIVERS: Record<string, AgentDriver> = Object.fromEntries(
  await Promise.all(ids.map(async (id) => [id, (await import(`../drivers/${id}.ts`)).driver])),
)

/** Those that the tests of particular features run. The conformance suite runs them all. */
export const CORE_AGENTS = ['hermes', 'claude', 'codex'] as const
export type CoreAgent = (typeof CORE_AGENTS)[number]

/** For the title of a test that runs for several agents. `npm test` runs it for the quickest. */
export const longUnlessClaude = (agent: string): string => (agent === 'claude' ? '' : ' @long')
