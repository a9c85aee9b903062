import { ArgumentParser } from '../common/arguments'
import { notResumable } from '../common/not-resumable'
import type { AgentDescriptor } from '../descriptor'

export const commandCode: AgentDescriptor = notResumable(
  {
    id: 'command-code',
    name: 'command-code',
    defaultCommand: ['command-code'],
    packages: ['command-code'],
    installHint: 'npm install -g command-code',
  },
  new ArgumentParser({
    takesPrompt: true,
    abbreviations: false,
    subcommands: [],
    flags: { keep: {}, drop: {}, other: { none: ['--help -h', '--version'] } },
  }),
  'Reprise cannot resume command-code.',
)
