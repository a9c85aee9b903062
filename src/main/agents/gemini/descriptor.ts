import { ArgumentParser } from '../common/arguments'
import { notResumable } from '../common/not-resumable'
import type { AgentDescriptor } from '../descriptor'

export const gemini: AgentDescriptor = notResumable(
  {
    id: 'gemini',
    name: 'Gemini CLI',
    defaultCommand: ['gemini'],
    packages: ['@google/gemini-cli'],
    installHint: 'npm install -g @google/gemini-cli',
  },
  new ArgumentParser({
    takesPrompt: true,
    abbreviations: false,
    subcommands: [],
    flags: { keep: {}, drop: {}, other: { none: ['--help -h', '--version'] } },
  }),
  'Reprise cannot resume Gemini CLI.',
)
