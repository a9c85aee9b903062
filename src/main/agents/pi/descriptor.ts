import { ArgumentParser } from '../common/arguments'
import { notResumable } from '../common/not-resumable'
import type { AgentDescriptor } from '../descriptor'

export const pi: AgentDescriptor = notResumable(
  {
    id: 'pi',
    name: 'Pi',
    defaultCommand: ['pi'],
    packages: ['@earendil-works/pi-coding-agent'],
    installHint: 'npm install -g @earendil-works/pi-coding-agent',
  },
  new ArgumentParser({
    takesPrompt: true,
    abbreviations: false,
    subcommands: [],
    flags: { keep: {}, drop: {}, other: { none: ['--help -h', '--version'] } },
  }),
  'Reprise cannot resume Pi.',
)
