import type { AgentDescriptor } from '../descriptor'
import { notResumable } from '../kit/not-resumable'
import { classify, parser } from './arguments'

export const amp: AgentDescriptor = {
  ...notResumable(
    {
      id: 'amp',
      name: 'Amp',
      defaultCommand: ['amp'],
      packages: ['@ampcode/cli', '@sourcegraph/amp'],
      installHint: 'npm install -g @ampcode/cli',
    },
    parser,
    "Reprise cannot resume Amp, whose threads are on Amp's server. To get back to one, find its " +
      'id with "amp threads list" and run "amp threads continue ID".',
  ),
  variables: { credentials: ['AMP_API_KEY'], store: [], transient: /(?!)/ },
  classify,
}
