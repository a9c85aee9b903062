import { ArgumentParser } from '../common/arguments'
import { notResumable } from '../common/not-resumable'
import type { AgentDescriptor } from '../descriptor'

export const kiro: AgentDescriptor = notResumable(
  {
    id: 'kiro',
    name: 'Kiro',
    defaultCommand: ['kiro-cli'],
    packages: [],
    installHint: 'npm install -g ',
  },
  new ArgumentParser({
    takesPrompt: true,
    abbreviations: false,
    subcommands: [],
    flags: { keep: {}, drop: {}, other: { none: ['--help -h', '--version'] } },
  }),
  'Reprise cannot resume Kiro.',
)
