import { join } from 'node:path'
import type { AgentDriver } from '../support/agent-driver'
import { writeFile } from '../support/files'
import { CTRL_U, ESC } from '../support/keys'

const CONFIG = '.config/kilo/kilo.json'

export const driver: AgentDriver = {
  setUp({ home, modelUrl }) {
    const mock = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${modelUrl}/v1`, apiKey: 'sk-mock' },
      models: { 'mock-model': {}, 'mock-other': {} },
    }
    const config = {
      // Kilo would add this line itself.
      $schema: 'https://app.kilo.ai/config.json',
      model: 'mock/mock-model',
      enabled_providers: ['mock'],
      provider: { mock },
      permission: { bash: 'ask' },
      // On a busy machine, Kilo stops a turn to ask whether to go on with a slow snapshot.
      snapshot: false,
    }
    writeFile(join(home, CONFIG), JSON.stringify(config))
    return {
      KILO_DISABLE_MODELS_FETCH: '1',
      KILO_DISABLE_AUTOUPDATE: '1',
      KILO_DISABLE_DEFAULT_PLUGINS: '1',
      KILO_TELEMETRY_LEVEL: 'off',
    }
  },
  database: '.local/share/kilo/kilo.db',
  configFiles: [CONFIG, '.config/kilo/tui.json'],
  readyText: 'ctrl+p',
  oneTurn: ['kilo', 'run'],
  otherModel: { args: ['--model', 'mock/mock-other'], name: 'mock-other' },
  shell: {
    tool: 'bash',
    input: (command) => ({ command, description: 'Run a script' }),
    approval: {
      text: 'Permission required',
      keys: '\r',
      refusalQuestion: { text: 'Reject permission', keys: '\r' },
    },
  },
  startOver: { command: '/new' },
  interrupt: [
    { until: 'esc interrupt' },
    { keys: ESC },
    { until: 'again to interrupt' },
    { keys: ESC },
    { until: '· interrupted' },
  ],
  rewind: (prompt) => [
    { command: '/undo' },
    { until: new RegExp(`1 message reverted.*${prompt}`, 's') },
    { keys: CTRL_U },
    { untilGone: prompt },
  ],
  compact: [{ command: '/compact' }, { until: /Compaction · mock-model · \d/ }],
  quitCommand: '/exit',
}
