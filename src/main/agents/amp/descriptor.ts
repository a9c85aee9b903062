import { ArgumentParser } from '../common/arguments'
import { notResumable } from '../common/not-resumable'
import type { AgentDescriptor } from '../descriptor'

export const amp: AgentDescriptor = notResumable(
  {
    id: 'amp',
    name: 'Amp',
    defaultCommand: ['amp'],
    packages: ['@ampcode/cli'],
    installHint: 'npm install -g @ampcode/cli',
  },
  new ArgumentParser({
    takesPrompt: true,
    abbreviations: false,
    subcommands: [],
    flags: { keep: {}, drop: {}, other: { none: ['--help -h', '--version'] } },
  }),
  'Reprise cannot resume Amp.',
)
