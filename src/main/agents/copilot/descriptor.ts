import { ArgumentParser } from '../common/arguments'
import { notResumable } from '../common/not-resumable'
import type { AgentDescriptor } from '../descriptor'

export const copilot: AgentDescriptor = notResumable(
  {
    id: 'copilot',
    name: 'Copilot CLI',
    defaultCommand: ['copilot'],
    packages: ['@github/copilot'],
    installHint: 'npm install -g @github/copilot',
  },
  new ArgumentParser({
    takesPrompt: true,
    abbreviations: false,
    subcommands: [],
    flags: { keep: {}, drop: {}, other: { none: ['--help -h', '--version'] } },
  }),
  'Reprise cannot resume Copilot CLI.',
)
