import { join } from 'node:path'
import type { AgentDriver } from '../support/agent-driver'
import { writeFile } from '../support/files'

export const driver: AgentDriver = {
  setUp({ home, modelUrl }) {
    const mock = {
      baseUrl: `${modelUrl}/v1`,
      api: 'openai-completions',
      apiKey: 'sk-mock',
      models: [{ id: 'mock-model' }, { id: 'mock-other' }],
    }
    writeFile(join(home, '.pi/agent/models.json'), JSON.stringify({ providers: { mock } }))
    const settings = { defaultProvider: 'mock', defaultModel: 'mock-model' }
    writeFile(join(home, '.pi/agent/settings.json'), JSON.stringify(settings))
    return { PI_OFFLINE: '1' }
  },
  // Pi itself writes to its settings.json.
  configFiles: ['.pi/agent/models.json'],
  readyText: '%/',
  oneTurn: ['pi', '--print'],
  otherModel: { args: ['--model', 'mock/mock-other'], name: 'mock-other' },
  shell: { tool: 'bash', input: (command) => ({ command }), approval: null },
  startOver: { command: '/new' },
  quitCommand: '/quit',
}
