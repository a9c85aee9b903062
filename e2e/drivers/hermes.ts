import { expect } from '@playwright/test'
import type { AgentDriver } from '../support/agent-driver'

export const driver: AgentDriver = {
  configFiles: ['.hermes/config.yaml'],
  // Not its "ready" label: after a very quick answer that can stay at "running…".
  readyText: '│ mock model',
  oneTurn: ['hermes', 'chat', '-Q', '-q'],
  otherModel: { args: ['-m', 'mock-model-two'], name: 'mock-model-two' },
  shell: {
    tool: 'terminal',
    // It asks only about commands that look dangerous.
    input: (command) => ({ command: `rm -rf ./no-such-folder; ${command}` }),
    approval: { text: 'Allow once', keys: '\r' },
  },
  startOver: { command: '/new', question: { text: 'Start a new session?', keys: 'y' } },
  quitCommand: '/quit',
  // It reports the end of a turn just before its TUI takes commands again.
  untilFree: (reprise, pane) =>
    expect.poll(() => reprise.call('pane.read', { pane, lines: 2 })).not.toContain('interrupt'),
}
