import type { AgentDescriptor } from '../descriptor'
import { defineAgent } from '../kit/define-agent'
import { notResumable } from '../kit/not-resumable'
import { classify, parser } from './arguments'

export const amp: AgentDescriptor = defineAgent({
  id: 'amp',
  name: 'Amp',
  packages: ['@ampcode/cli', '@sourcegraph/amp'],
  variables: { credentials: ['AMP_API_KEY'] },
  ...notResumable(
    { parser },
    "Reprise cannot resume Amp, whose threads are on Amp's server. To get back to one, find its " +
      'id with "amp threads list" and run "amp threads continue ID".',
  ),
  classify,
})
