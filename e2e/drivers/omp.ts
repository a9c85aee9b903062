import { join } from 'node:path'
import type { AgentDriver } from '../support/agent-driver'
import { writeFile } from '../support/files'
import { CTRL_U, ENTER, ESC, UP } from '../support/keys'

const MODELS = '.omp/agent/models.yml'

export const driver: AgentDriver = {
  setUp({ home, modelUrl }) {
    const mock = {
      baseUrl: `${modelUrl}/v1`,
      api: 'openai-completions',
      apiKey: 'sk-mock',
      models: [{ id: 'mock-model' }, { id: 'mock-other' }],
    }
    // JSON is YAML too.
    writeFile(join(home, MODELS), JSON.stringify({ providers: { mock } }))
    const settings = {
      modelRoles: { default: 'mock/mock-model' },
      // OMP would look for these on their usual ports.
      disabledProviders: ['ollama', 'llama.cpp', 'lm-studio'],
      startup: { setupWizard: false, checkUpdate: false },
      // By default, a paste of 100 lines opens a menu, which takes the first Enter.
      paste: { largeMenuThreshold: 0 },
      // By default, OMP finds nothing to compact in a short conversation.
      compaction: { keepRecentTokens: 1 },
    }
    writeFile(join(home, '.omp/agent/config.yml'), JSON.stringify(settings))
    return {}
  },
  // OMP itself writes to its config.yml.
  configFiles: [MODELS],
  readyText: '128K',
  oneTurn: ['omp', '--print'],
  otherModel: { args: ['--model', 'mock/mock-other'], name: 'mock-other' },
  shell: {
    tool: 'bash',
    input: (command) => ({ command }),
    args: ['--approval-mode', 'always-ask'],
    approval: { text: 'Approve', keys: ENTER, goesOnIfRefused: true },
  },
  startOver: { command: '/new' },
  interrupt: [{ until: 'Working…' }, { keys: ESC }, { untilGone: 'Working…' }],
  rewind: (prompt) => [
    { command: '/tree' },
    { until: /› .*assistant/ },
    { keys: UP },
    { until: new RegExp(`› .*user: ${prompt}`) },
    { keys: ENTER },
    { until: 'Navigated to selected point' },
    { keys: CTRL_U },
    { untilGone: prompt },
  ],
  savesRewind: 'with-next-turn',
  compact: [{ command: '/compact' }, { until: /compacted/i }],
  quitCommand: '/exit',
}
