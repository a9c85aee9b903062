import { join } from 'node:path'
import type { AgentDriver } from '../support/agent-driver'
import { writeFile } from '../support/files'
import { CTRL_U, ENTER, ESC } from '../support/keys'

const SETTINGS = {
  // Without its version, Qwen Code rewrites the file.
  $version: 4,
  general: { enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
  security: { auth: { selectedType: 'openai' } },
  // These would send the conversation to the model again, after each turn.
  memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
  ui: { enableFollowupSuggestions: false, autoModeAcknowledged: true },
}

export const driver: AgentDriver = {
  setUp({ home, modelUrl }) {
    writeFile(join(home, '.qwen', 'settings.json'), JSON.stringify(SETTINGS))
    // In a file, because other agents would take these variables for their own.
    writeFile(
      join(home, '.qwen', '.env'),
      `OPENAI_API_KEY=sk-mock\nOPENAI_BASE_URL=${modelUrl}/v1\nOPENAI_MODEL=mock-model\n`,
    )
    return {}
  },
  configFiles: ['.qwen/settings.json'],
  readyText: 'Type your message',
  oneTurn: ['qwen', '-p'],
  otherModel: { args: ['--model', 'other-model'], name: 'other-model' },
  shell: {
    tool: 'run_shell_command',
    input: (command) => ({ command }),
    args: ['--approval-mode', 'default'],
    approval: { text: 'allow once', keys: '\r' },
  },
  startOver: { command: '/clear' },
  // Before any answer has come, Esc puts the prompt back into the input.
  interrupt: [
    { until: 'esc to cancel' },
    { keys: ESC },
    { untilGone: 'Type your message' },
    { keys: CTRL_U },
  ],
  // In this version, /rewind opens nothing.
  rewind: (prompt) => [
    { keys: ESC },
    { until: 'Esc again' },
    { keys: ESC },
    { until: 'Rewind Conversation' },
    { keys: ENTER },
    { until: `Rewind to: ${prompt}` },
    { until: '› Restore conversation only' },
    { keys: ENTER },
    // An earlier rewind's notice has answers after it.
    { until: new RegExp(`Conversation rewound(?:(?!noted).)*${prompt}`, 's') },
    { keys: CTRL_U },
  ],
  rewindRecord: '"subtype":"rewind"',
  compact: [{ command: '/compress' }, { until: 'Chat history compressed' }],
  compactRecord: '"subtype":"chat_compression"',
  quitCommand: '/quit',
  transcriptFolder: '.qwen/projects',
}
