import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { AgentDriver } from '../support/agent-driver'
import { writeFile } from '../support/files'
import { CTRL_C, CTRL_U, ENTER } from '../support/keys'

/** Copilot's tools do not inherit its provider, so a nested run reads the mock's from here. */
const VARIABLES = '.copilot/mock.sh'

const configIn = (home: string): string => join(home, '.copilot', 'config.json')

export const driver: AgentDriver = {
  setUp({ home, modelUrl }) {
    writeFile(configIn(home), JSON.stringify({ trustedFolders: [] }))
    const env = {
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
      COPILOT_MODEL: 'mock-model',
    }
    const exports = Object.entries(env).map(([name, value]) => `export ${name}=${value}\n`)
    writeFile(join(home, VARIABLES), exports.join(''))
    return env
  },
  trust(home, folder) {
    // Once it has run, the file starts with comments.
    const config = JSON.parse(readFileSync(configIn(home), 'utf8').replace(/^\/\/.*/gm, ''))
    config.trustedFolders.push(folder)
    writeFile(configIn(home), JSON.stringify(config))
  },
  configFiles: ['.copilot/settings.json'],
  readyText: '/ commands',
  oneTurn: ['sh', '-c', `. ~/${VARIABLES} && exec copilot --silent --prompt "$1"`, 'sh'],
  otherModel: { args: ['--model', 'other-model'], name: 'other-model' },
  shell: {
    tool: 'bash',
    input: (command) => ({ command, description: 'Run a script', initial_wait: 120 }),
    approval: { text: 'Do you want to', keys: '\r' },
  },
  startOver: { command: '/clear' },
  interrupt: [{ keys: CTRL_C }, { until: 'Operation cancelled by user' }],
  rewind: (prompt) => [
    { command: '/rewind' },
    { until: 'Rewind to a previous point' },
    { keys: ENTER },
    { until: '❯ Conversation only' },
    { keys: ENTER },
    { until: `┃ ${prompt}` },
    { keys: CTRL_U },
  ],
  compact: [{ command: '/compact' }, { until: 'Compaction completed' }],
  longestPrompt: 20_480,
  quitCommand: '/exit',
}
