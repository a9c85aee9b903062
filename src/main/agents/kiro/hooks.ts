import { standingForward } from '../../platform/programs'
import type { Invocation, ManagedHooks } from '../descriptor'
import { inEveryStore, ownFiles } from '../kit/hook-files'
import { olderEngineFlag } from './arguments'
import { hookEvents } from './events'
import { storeOf } from './store'

const entries = hookEvents.names.map((trigger) => ({
  name: `reprise-${trigger}`,
  trigger,
  action: { type: 'command', command: standingForward('any') },
}))

export const managedHooks: ManagedHooks = inEveryStore({
  consent:
    "Reprise adds one file, hooks/reprise.json, to Kiro's folder (~/.kiro). It reports the " +
    'session to Reprise, and does nothing outside a pane.',
  storeOf,
  ...ownFiles({
    'hooks/reprise.json': `${JSON.stringify({ version: 'v1', hooks: entries }, null, 2)}\n`,
  }),
})

export function hooksSilenced({ args }: Invocation): string | null {
  const flag = olderEngineFlag(args)
  return flag && `With ${flag}, Kiro runs no global hooks. Start it with --v3 instead.`
}
