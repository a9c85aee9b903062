// What the tests need to know to run a real agent. Each has a file in `e2e/drivers`, named by its id.
import { readdirSync } from 'node:fs'

interface Place {
  home: string
  modelUrl: string
}

/**
 * Ways to set up further stores, each returning the store's folder. A driver declares its own here,
 * and a test finds them on the machine.
 */
// biome-ignore lint/suspicious/noEmptyInterface: The drivers add the members.
export interface StoreMakers {}

interface StorePlace extends Place {
  /** Calls back with each folder that agents should trust, now and as more are made. */
  forEachTrusted(trust: (folder: string) => void): void
}

/** One thing that a user does in an agent's interface, or waits for. `perform` takes a list of them. */
export type Move =
  /** Submitted once the agent is ready. */
  | { command: string }
  | { keys: string }
  /** Waits until the screen has this. */
  | { until: string | RegExp }
  /** Waits until the screen no longer has this. */
  | { untilGone: string | RegExp }

export interface AgentDriver {
  /** Writes the config that takes the agent past its first run, on the mock. @returns its variables */
  setUp(place: Place): Record<string, string>
  /** The variables that a user would export in `~/.profile`, where a restore looks for secrets. */
  profileVariables?: string[]
  /** Answers the agent's question about trusting a folder. */
  trust?(home: string, folder: string): void
  storeMakers?(place: StorePlace): Partial<StoreMakers>
  /** Under the home, for an agent with one JSONL file for each session. */
  transcriptFolder?: string
  /** Under the home, for an agent that keeps its sessions in SQLite. */
  database?: string
  /** Files of the user's, under the home, that hooks must leave as they were. */
  configFiles: string[]
  /** What the agent itself adds to `configFiles`. */
  ownAdditions?: RegExp
  /** In the window's menus, for an agent that the window's tests start there. */
  menuLabel?: string
  /** On screen once the agent can take a prompt, whether fresh or resumed. */
  readyText: string
  /** Followed by a prompt, these words run one turn in a new session. */
  oneTurn: string[]
  /** A flag that chooses a model, and the model's name in the requests that follow. */
  otherModel: { args: string[]; name: string }
  /** The agent's tool for shell commands. With `setUp` and `args`, the agent asks before running one. */
  shell: {
    tool: string
    input(command: string): object
    setUp?(stores: StoreMakers): void
    args?: string[]
    /** Null for an agent that never asks. A refusal ends the turn, unless `goesOnIfRefused`. */
    approval: {
      text: string
      keys: string
      /** The default is Esc. */
      refusalKeys?: string
      goesOnIfRefused?: boolean
      /** For an agent that follows Esc with a second question. */
      refusalQuestion?: { text: string; keys: string }
    } | null
  }
  /** The command for a new conversation, and the question that follows it, if any. */
  startOver: { command: string; question?: { text: string; keys: string } }
  /** Ends a turn that is waiting for the model, and leaves the input empty. */
  interrupt: Move[]
  /** Takes back the last turn, whose prompt is given, and leaves the input empty. Null for an agent that cannot. */
  rewind: ((prompt: string) => Move[]) | null
  /** When the agent writes a rewind to its store, if not at once. Until then, a resume undoes it. */
  savesRewind?: 'with-next-turn' | 'never'
  /** For an agent that shows a rewind before it has written it: what each one adds to its transcript. */
  rewindRecord?: string
  /** Has the model summarise the conversation. */
  compact: Move[]
  /** For an agent that logs the model's summary before it takes effect: what marks the line where it does. */
  compactRecord?: string
  /** How many long turns the agent needs before it finds something to compact. The default is two. */
  turnsToCompact?: number
  /** In characters, for an agent that refuses a short summary. */
  shortestSummary?: number
  /** How many times the mock must refuse a request before the agent gives up. The default is once. */
  triesAfterRefusal?: number
  /** In bytes, for an agent that takes less than the queue does. */
  longestPrompt?: number
  quitCommand: string
  /** The agent saves a refusal only with the next prompt, so a resume before then asks again. */
  asksAgainOnResume?: boolean
  /** The agent outlives SIGTERM, so a logout ends it only with the SIGHUP that follows. */
  ignoresSigterm?: boolean
  /** In the last two lines until the agent takes commands, where that is after the turn's end. */
  busyText?: string
}

const folder = new URL('../drivers/', import.meta.url)
const ids = readdirSync(folder).flatMap((name) => /^(.*)\.ts$/.exec(name)?.[1] ?? [])

export const DRIVERS: Record<string, AgentDriver> = Object.fromEntries(
  await Promise.all(ids.map(async (id) => [id, (await import(`../drivers/${id}.ts`)).driver])),
)

/** The agents that the tests of particular features run. The conformance suite runs them all. */
export const CORE_AGENTS = ['hermes', 'claude', 'codex'] as const
export type CoreAgent = (typeof CORE_AGENTS)[number]

/** For the title of a test that runs for several agents. `npm test` runs it for the quickest. */
export const longUnlessClaude = (agent: string): string => (agent === 'claude' ? '' : ' @long')
