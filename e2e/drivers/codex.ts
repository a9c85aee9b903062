import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import type { AgentDriver } from '../support/agent-driver'
import { writeFile } from '../support/files'
import { CTRL_U, ENTER, ESC } from '../support/keys'

declare module '../support/agent-driver' {
  interface StoreMakers {
    /** A second account's folder, for `CODEX_HOME`. */
    codexHome(name: string): string
  }
}

function configure(store: string, modelUrl: string): void {
  const lines = [
    'model = "mock-model"',
    'model_provider = "mock"',
    'check_for_update_on_startup = false',
    'analytics.enabled = false',
    // Codex would fetch its list of plugins at every start.
    'features.plugins = false',
    '[model_providers.mock]',
    'name = "mock"',
    `base_url = "${modelUrl}/v1"`,
    'env_key = "MOCK_API_KEY"',
  ]
  writeFile(join(store, 'config.toml'), `${lines.join('\n')}\n`)
}

function trustIn(store: string, folder: string): void {
  const table = `[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"\n`
  appendFileSync(join(store, 'config.toml'), table)
}

export const driver: AgentDriver = {
  setUp({ home, modelUrl }) {
    configure(join(home, '.codex'), modelUrl)
    return { MOCK_API_KEY: 'sk-mock' }
  },
  trust: (home, folder) => trustIn(join(home, '.codex'), folder),
  storeMakers: ({ home, modelUrl, forEachTrusted }) => ({
    codexHome(name) {
      const store = join(home, name)
      configure(store, modelUrl)
      forEachTrusted((folder) => trustIn(store, folder))
      return store
    },
  }),
  compactRecord: '"type":"compacted"',
  transcriptFolder: '.codex',
  menuLabel: 'Codex',
  configFiles: ['.codex/config.toml'],
  ownAdditions: /\n\[tui[.\]].*\n(\S+ = .*\n)*/g,
  readyText: ' default ·',
  oneTurn: ['codex', 'exec', '--json', '--skip-git-repo-check'],
  otherModel: { args: ['-m', 'mock-model-two'], name: 'mock-model-two' },
  shell: {
    tool: 'exec_command',
    input: (cmd) => ({
      cmd,
      yield_time_ms: 30_000,
      sandbox_permissions: 'require_escalated',
      justification: 'May I run it?',
    }),
    approval: { text: 'May I run it?', keys: '\r' },
  },
  startOver: { command: '/new', question: { text: 'Use current Git worktree', keys: '\r' } },
  interrupt: [{ keys: ESC }, { until: 'Conversation interrupted' }],
  rewind: (prompt) => [
    { keys: ESC },
    { until: 'esc again to edit' },
    { keys: ESC },
    { until: '↵ rewind' },
    { keys: ENTER },
    { until: new RegExp(`reverted to this point.*› ${prompt}`, 's') },
    { keys: CTRL_U },
    { until: 'Ask Codex to do anything' },
  ],
  compact: [{ command: '/compact' }, { until: 'Context compacted' }],
  quitCommand: '/quit',
}
