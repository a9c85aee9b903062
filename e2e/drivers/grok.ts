import { join } from 'node:path'
import type { AgentDriver } from '../support/agent-driver'
import { writeFile } from '../support/files'
import { CTRL_C, ENTER } from '../support/keys'

const CONFIG = '.grok/config.toml'

/** Grok puts a prompt that it takes back into the input, and Ctrl+C empties the input. */
const discard = (prompt: string) => [
  { until: `│ ❯ ${prompt}` },
  { keys: CTRL_C },
  { untilGone: `│ ❯ ${prompt}` },
]

export const driver: AgentDriver = {
  setUp({ home, modelUrl }) {
    const model = (name: string): string =>
      `[model.${name}]\nmodel = "${name}"\nbase_url = "${modelUrl}/v1"\napi_key = "sk-mock"\n`
    const tables = [
      '[cli]\nauto_update = false\n',
      // The request for a turn's summary has the turn's prompt and tools, and would pass for the turn.
      '[features]\ntelemetry = false\nturn_summary = false\n',
      '[ui]\ndefault_selected_permission = "allow_once"\n',
      // Grok would let this command through unasked.
      '[[permission.rules]]\naction = "ask"\ntool = "bash"\npattern = "touch *"\n',
      '[models]\ndefault = "mock-model"\n',
      model('mock-model'),
      model('other-model'),
    ]
    writeFile(join(home, CONFIG), tables.join('\n'))
    return {}
  },
  configFiles: [CONFIG, '.grok/hooks/reprise.json'],
  // Grok fills in some defaults, and saves the model of a new session as the default.
  ownAdditions:
    /^(default|max_thoughts_width|fork_secondary_model|yolo|compact_mode) = .*\n|\n\[marketplace\]\n.*\n/gm,
  readyText: '-model ─╯',
  oneTurn: ['grok', '--single'],
  otherModel: { args: ['--model', 'other-model'], name: 'other-model' },
  shell: {
    tool: 'run_terminal_command',
    input: (command) => ({ command, description: 'Run a script' }),
    approval: { text: 'Yes, proceed', keys: ENTER, refusalKeys: CTRL_C },
  },
  startOver: { command: '/new' },
  interrupt: [{ keys: CTRL_C }, ...discard('HOLD')],
  rewind: (prompt) => [
    { command: '/rewind' },
    { until: `· ${prompt}` },
    { keys: ENTER },
    { until: 'Rewind conversation to' },
    { keys: ENTER },
    ...discard(prompt),
  ],
  compact: [{ command: '/compact' }, { until: 'Compaction completed' }],
  shortestSummary: 600,
  longestPrompt: 98_000,
  quitCommand: '/exit',
}
