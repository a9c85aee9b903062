import { createHash } from 'node:crypto'
import { basename, join } from 'node:path'
import type { AgentDriver } from '../support/agent-driver'
import { writeFile } from '../support/files'
import { CTRL_U, ENTER, ESC } from '../support/keys'

const CONFIG = '.kimi-code/config.toml'

function model(name: string): string {
  return `[models.${name}]\nprovider = "mock"\nmodel = "${name}"\nmax_context_size = 128000\n`
}

function trustOne(home: string, root: string): void {
  const slug = basename(root)
    .toLowerCase()
    .replace(/[^a-z0-9._-]+/g, '-')
  const hash = createHash('sha256').update(root).digest('hex').slice(0, 12)
  writeFile(
    join(home, '.kimi-code', 'workspace-trust', `wd_${slug}_${hash}`),
    JSON.stringify({ root, trustedAt: 1 }),
  )
}

export const driver: AgentDriver = {
  setUp({ home, modelUrl }) {
    const tables = [
      'default_model = "mock-model"\n',
      `[providers.mock]\ntype = "openai"\nbase_url = "${modelUrl}/v1"\napi_key = "sk-mock"\n`,
      model('mock-model'),
      model('other-model'),
    ]
    writeFile(join(home, CONFIG), tables.join('\n'))
    return { KIMI_DISABLE_TELEMETRY: '1', KIMI_CODE_NO_AUTO_UPDATE: '1' }
  },
  trust(home, root) {
    trustOne(home, root)
    // Kimi asks again for each worktree, such as the one in which a moved pane arrives.
    trustOne(home, join(`${root}.tasks`, 'main-moved'))
  },
  configFiles: [CONFIG, '.kimi-code/plugins/installed.json'],
  readyText: 'context:',
  oneTurn: ['kimi', '--prompt'],
  otherModel: { args: ['--model', 'other-model'], name: 'other-model' },
  shell: {
    tool: 'Bash',
    input: (command) => ({ command }),
    approval: { text: 'Approve once', keys: '\r', goesOnIfRefused: true },
  },
  startOver: { command: '/new' },
  interrupt: [{ keys: ESC }, { until: 'Interrupted by user' }],
  rewind: (prompt) => [
    { command: '/undo' },
    { until: `❯ ${prompt}` },
    { keys: ENTER },
    { until: `│ > ${prompt}` },
    { keys: CTRL_U },
    { untilGone: `│ > ${prompt}` },
  ],
  compact: [{ command: '/compact' }, { until: 'Compaction complete' }],
  quitCommand: '/exit',
}
