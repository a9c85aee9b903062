import { join } from 'node:path'
import { stringify } from 'yaml'
import type { AgentDriver } from '../support/agent-driver'
import { writeFile } from '../support/files'
import { CTRL_C } from '../support/keys'

declare module '../support/agent-driver' {
  interface StoreMakers {
    /** The profile `default` is `~/.hermes` itself. */
    hermesProfile(name: string, extraConfig?: object): string
    /** A store outside `~/.hermes`, for `HERMES_HOME`. */
    hermesHome(name: string, extraConfig?: object): string
  }
}

function configure(store: string, modelUrl: string, extraConfig: object = {}): string {
  const config = {
    model: {
      provider: 'custom',
      default: 'mock-model',
      api_key: 'sk-mock',
      base_url: `${modelUrl}/v1`,
      context_length: 128_000,
    },
    // Hermes would download a scanner, and try pip for optional tools at every start.
    security: { tirith_enabled: false, allow_lazy_installs: false },
    ...extraConfig,
  }
  writeFile(join(store, 'config.yaml'), stringify(config))
  return store
}

export const driver: AgentDriver = {
  setUp({ home, modelUrl }) {
    configure(join(home, '.hermes'), modelUrl)
    return {}
  },
  storeMakers: ({ home, modelUrl }) => ({
    hermesProfile(name, extraConfig) {
      const below = name === 'default' ? [] : ['profiles', name]
      return configure(join(home, '.hermes', ...below), modelUrl, extraConfig)
    },
    hermesHome: (name, extraConfig) => configure(join(home, name), modelUrl, extraConfig),
  }),
  menuLabel: 'Hermes',
  database: '.hermes/state.db',
  configFiles: ['.hermes/config.yaml'],
  // Not the "ready" label, which after a very quick answer can stay at "running…".
  readyText: '│ mock model',
  oneTurn: ['hermes', 'chat', '-Q', '-q'],
  otherModel: { args: ['-m', 'mock-model-two'], name: 'mock-model-two' },
  shell: {
    tool: 'terminal',
    // By default Hermes puts the question to a model, not to the user.
    setUp: ({ hermesProfile }) => void hermesProfile('default', { approvals: { mode: 'manual' } }),
    // Hermes asks only about commands that look dangerous.
    input: (command) => ({ command: `rm -rf ./no-such-folder; ${command}` }),
    approval: { text: 'Allow once', keys: '\r', goesOnIfRefused: true },
  },
  startOver: { command: '/new', question: { text: 'Start a new session?', keys: 'y' } },
  interrupt: [{ keys: CTRL_C }, { until: 'interrupted' }],
  rewind: () => [{ command: '/undo' }, { until: 'undid 2 messages' }],
  // Only the classic interface saves it.
  savesRewind: 'never',
  compact: [{ command: '/compress' }, { until: 'Compressed:' }],
  turnsToCompact: 5,
  quitCommand: '/quit',
  // Hermes reports the end of a turn just before its TUI takes commands again.
  busyText: 'interrupt',
}
