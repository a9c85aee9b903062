import { ArgumentParser } from '../common/arguments'
import { notResumable } from '../common/not-resumable'
import type { AgentDescriptor } from '../descriptor'

export const droid: AgentDescriptor = notResumable(
  {
    id: 'droid',
    name: 'Droid',
    defaultCommand: ['droid'],
    packages: ['@factory/cli'],
    installHint: 'npm install -g @factory/cli',
  },
  new ArgumentParser({
    takesPrompt: true,
    abbreviations: false,
    subcommands: [],
    flags: { keep: {}, drop: {}, other: { none: ['--help -h', '--version'] } },
  }),
  'Reprise cannot resume Droid.',
)
