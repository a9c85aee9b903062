import { ArgumentParser } from '../common/arguments'
import { notResumable } from '../common/not-resumable'
import type { AgentDescriptor } from '../descriptor'

export const qwen: AgentDescriptor = notResumable(
  {
    id: 'qwen',
    name: 'Qwen Code',
    defaultCommand: ['qwen'],
    packages: ['@qwen-code/qwen-code'],
    installHint: 'npm install -g @qwen-code/qwen-code',
  },
  new ArgumentParser({
    takesPrompt: true,
    abbreviations: false,
    subcommands: [],
    flags: { keep: {}, drop: {}, other: { none: ['--help -h', '--version'] } },
  }),
  'Reprise cannot resume Qwen Code.',
)
