// Amp loads plugins only from its own folders, so Reprise's goes there.
import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Invocation, ManagedHooks } from '../descriptor'
import { homeOf } from '../kit/environment'
import { inEveryStore, ownFiles } from '../kit/hook-files'
import type { Place } from '../kit/store-location'

const PLUGIN = 'plugins/reprise.ts'

/** Amp's settings folder. The threads themselves are on its server. */
export function storeOf({ cwd, env }: Place): string {
  return resolve(cwd, env.XDG_CONFIG_HOME || join(homeOf(env), '.config'), 'amp')
}

export const managedHooks: ManagedHooks = inEveryStore({
  consent:
    "Reprise adds one file, plugins/reprise.ts, to Amp's folder (~/.config/amp). It reports the " +
    'thread to Reprise, and does nothing outside a pane.',
  storeOf,
  ...ownFiles({ [PLUGIN]: '' }),
  install(store, request) {
    const text = readFileSync(join(request.resources, 'amp-plugin', 'reprise.mjs'), 'utf8')
    ownFiles({ [PLUGIN]: text }).install(store, request)
  },
})

export function hooksSilenced({ env }: Invocation): string | null {
  const filter = env.PLUGINS?.trim() ?? 'all'
  return filter === 'all'
    ? null
    : `With PLUGINS=${filter}, Amp may not load Reprise's plugin. Start it without that variable.`
}
