import { ArgumentParser } from '../common/arguments'
import { notResumable } from '../common/not-resumable'
import type { AgentDescriptor } from '../descriptor'

export const opencode: AgentDescriptor = notResumable(
  {
    id: 'opencode',
    name: 'OpenCode',
    defaultCommand: ['opencode'],
    packages: ['opencode-ai'],
    installHint: 'npm install -g opencode-ai',
  },
  new ArgumentParser({
    takesPrompt: true,
    abbreviations: false,
    subcommands: [],
    flags: { keep: {}, drop: {}, other: { none: ['--help -h', '--version'] } },
  }),
  'Reprise cannot resume OpenCode.',
)
