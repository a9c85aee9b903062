import { ArgumentParser } from '../common/arguments'
import { notResumable } from '../common/not-resumable'
import type { AgentDescriptor } from '../descriptor'

export const dsh: AgentDescriptor = notResumable(
  {
    id: 'dsh',
    name: 'dsh',
    defaultCommand: ['dsh-tui'],
    packages: ['@deepseek-harness-tui/dsh-tui'],
    installHint: 'npm install -g @deepseek-harness-tui/dsh-tui',
  },
  new ArgumentParser({
    takesPrompt: true,
    abbreviations: false,
    subcommands: [],
    flags: { keep: {}, drop: {}, other: { none: ['--help -h', '--version'] } },
  }),
  'Reprise cannot resume dsh.',
)
