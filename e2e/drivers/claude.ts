import type { AgentDriver } from '../support/agent-driver'

export const driver: AgentDriver = {
  configFiles: ['.claude/settings.json'],
  readyText: '❯',
  oneTurn: ['claude', '--output-format', 'json', '-p'],
  otherModel: { args: ['--model', 'claude-sonnet-4-5'], name: 'claude-sonnet-4-5' },
  shell: {
    tool: 'Bash',
    input: (command) => ({ command }),
    args: ['--permission-mode', 'manual'],
    approval: { text: 'Do you want to proceed?', keys: '\r' },
  },
  startOver: { command: '/clear' },
  quitCommand: '/exit',
}
