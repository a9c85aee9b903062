import { join } from 'node:path'
import type { AgentDriver } from '../support/agent-driver'
import { writeFile } from '../support/files'
import { CTRL_U, ENTER, ESC, UP } from '../support/keys'

export const driver: AgentDriver = {
  setUp({ home, modelUrl }) {
    const mock = {
      baseUrl: `${modelUrl}/v1`,
      api: 'openai-completions',
      apiKey: 'sk-mock',
      models: [{ id: 'mock-model' }, { id: 'mock-other' }],
    }
    writeFile(join(home, '.pi/agent/models.json'), JSON.stringify({ providers: { mock } }))
    const settings = {
      defaultProvider: 'mock',
      defaultModel: 'mock-model',
      // By default, Pi finds nothing to compact in a short conversation.
      compaction: { keepRecentTokens: 1 },
    }
    writeFile(join(home, '.pi/agent/settings.json'), JSON.stringify(settings))
    return { PI_OFFLINE: '1' }
  },
  // Pi itself writes to its settings.json.
  configFiles: ['.pi/agent/models.json'],
  readyText: '/128k',
  oneTurn: ['pi', '--print'],
  otherModel: { args: ['--model', 'mock/mock-other'], name: 'mock-other' },
  shell: { tool: 'bash', input: (command) => ({ command }), approval: null },
  startOver: { command: '/new' },
  interrupt: [{ keys: ESC }, { until: 'Operation aborted' }],
  rewind: (prompt) => [
    { command: '/tree' },
    { until: /› .*assistant/ },
    { keys: UP },
    { until: new RegExp(`› .*user: ${prompt}`) },
    { keys: ENTER },
    { until: 'No summary' },
    { keys: ENTER },
    { until: 'Navigated to selected point' },
    { keys: CTRL_U },
    { untilGone: prompt },
  ],
  savesRewind: 'with-next-turn',
  compact: [{ command: '/compact' }, { until: /compacted from/i }],
  quitCommand: '/quit',
}
