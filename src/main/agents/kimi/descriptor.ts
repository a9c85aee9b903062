import { ArgumentParser } from '../common/arguments'
import { notResumable } from '../common/not-resumable'
import type { AgentDescriptor } from '../descriptor'

export const kimi: AgentDescriptor = notResumable(
  {
    id: 'kimi',
    name: 'Kimi Code',
    defaultCommand: ['kimi'],
    packages: ['@moonshot-ai/kimi-code'],
    installHint: 'npm install -g @moonshot-ai/kimi-code',
  },
  new ArgumentParser({
    takesPrompt: true,
    abbreviations: false,
    subcommands: [],
    flags: { keep: {}, drop: {}, other: { none: ['--help -h', '--version'] } },
  }),
  'Reprise cannot resume Kimi Code.',
)
