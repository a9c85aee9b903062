import type { AgentDriver } from '../support/agent-driver'

export const driver: AgentDriver = {
  configFiles: ['.codex/config.toml'],
  ownAdditions: /\n\[tui[.\]].*\n(\S+ = .*\n)*/g,
  readyText: ' default ·',
  oneTurn: ['codex', 'exec', '--json', '--skip-git-repo-check'],
  otherModel: { args: ['-m', 'mock-model-two'], name: 'mock-model-two' },
  shell: {
    tool: 'exec_command',
    input: (cmd) => ({
      cmd,
      yield_time_ms: 30_000,
      sandbox_permissions: 'require_escalated',
      justification: 'May I run it?',
    }),
    approval: { text: 'May I run it?', keys: '\r' },
  },
  startOver: { command: '/new', question: { text: 'Use current Git worktree', keys: '\r' } },
  quitCommand: '/quit',
}
