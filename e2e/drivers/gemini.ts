import { join } from 'node:path'
import type { AgentDriver } from '../support/agent-driver'
import { writeFile } from '../support/files'
import { CTRL_U, ENTER, ESC, UP } from '../support/keys'

const SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  model: { name: 'gemini-2.5-flash' },
  privacy: { usageStatisticsEnabled: false },
  security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
}

export const driver: AgentDriver = {
  setUp({ home, modelUrl }) {
    writeFile(join(home, '.gemini', 'settings.json'), JSON.stringify(SETTINGS))
    // In a file, because other agents would take these variables for their own.
    writeFile(
      join(home, '.gemini', '.env'),
      `GEMINI_API_KEY=sk-mock\nGOOGLE_GEMINI_BASE_URL=${modelUrl}\n`,
    )
    return {}
  },
  configFiles: ['.gemini/settings.json'],
  readyText: 'Type your message',
  oneTurn: ['gemini', '-p'],
  otherModel: { args: ['--model', 'gemini-2.5-pro'], name: 'gemini-2.5-pro' },
  shell: {
    tool: 'run_shell_command',
    input: (command) => ({ command }),
    approval: { text: 'Allow once', keys: '\r' },
  },
  startOver: { command: '/clear' },
  interrupt: [{ until: 'esc to cancel' }, { keys: ESC }, { until: 'Request cancelled.' }],
  rewind: (prompt) => [
    { command: '/rewind' },
    { until: '● Stay at current position' },
    { keys: UP },
    { until: `● ${prompt}` },
    { keys: ENTER },
    { until: '● 1. Rewind conversation' },
    { keys: ENTER },
    { untilGone: 'Confirm Rewind' },
    { until: new RegExp(`to accept edits.*> ${prompt}`, 's') },
    { keys: CTRL_U },
  ],
  compact: [{ command: '/compress' }, { until: 'Chat history compressed' }],
  quitCommand: '/quit',
}
