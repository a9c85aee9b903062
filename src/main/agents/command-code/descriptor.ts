import type { AgentDescriptor } from '../descriptor'
import { commandRules } from '../kit/command-rules'
import { notResumable } from '../kit/not-resumable'
import { isBypass, parser } from './arguments'

export const commandCode: AgentDescriptor = {
  ...notResumable(
    {
      id: 'command-code',
      name: 'command-code',
      defaultCommand: ['command-code'],
      packages: ['command-code'],
      installHint: 'npm install -g command-code',
    },
    parser,
    'Reprise cannot resume command-code. To get back to the conversation, run ' +
      '"command-code --resume" in this folder and pick it from the list.',
  ),
  // It is also installed as `cmd`, which is the Windows shell's name.
  aliases: ['cmdc', 'commandcode'],
  variables: { credentials: ['COMMAND_CODE_API_KEY'], store: [], transient: /(?!)/ },
  ...commandRules({ parser, sessionId: /(?!)/, resumeFlag: '', isBypass }),
}
