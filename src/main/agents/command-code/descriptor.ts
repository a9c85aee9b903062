import type { AgentDescriptor } from '../descriptor'
import { defineAgent } from '../kit/define-agent'
import { notResumable } from '../kit/not-resumable'
import { isBypass, parser } from './arguments'

export const commandCode: AgentDescriptor = defineAgent({
  id: 'command-code',
  name: 'command-code',
  packages: ['command-code'],
  // The program is also installed as `cmd`, which is the Windows shell's name.
  aliases: ['cmdc', 'commandcode'],
  variables: { credentials: ['COMMAND_CODE_API_KEY'] },
  moving: 'Reprise cannot resume command-code, here or on another machine.',
  ...notResumable(
    { parser, isBypass },
    'Reprise cannot resume command-code. To get back to the conversation, run ' +
      '"command-code --resume" in this folder and pick it from the list.',
  ),
})
