// No flag attaches hooks, so they come as a plugin. That leaves `config.toml`, with its keys, alone.
import { lstatSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { IS_POSIX, quoteForSh, standingForward } from '../../platform/programs'
import type { Invocation, ManagedHooks } from '../descriptor'
import { inConfig, writeConfig } from '../kit/config-file'
import { textOrEmpty } from '../kit/files'
import { inEveryStore, ownFiles } from '../kit/hook-files'
import { hookEvents, MATCHERS } from './events'
import { entryIn, NEW_LIST, PLUGIN_ID, withEntry, withoutEntry } from './plugin-list'
import { storeOf } from './store'

const HOOK_TIMEOUT_SECONDS = 5
const MANIFEST = join('plugins', 'managed', PLUGIN_ID, 'kimi.plugin.json')

/** Kimi's payloads do not say which store they are from, so each is wrapped in an object that does. */
function commandFor(store: string): string {
  const forward = standingForward('cmd')
  if (!IS_POSIX) return forward
  const opening = quoteForSh(`{"store":${JSON.stringify(store)},"payload":`)
  return `{ printf %s ${opening}; cat; printf '}'; } 2>/dev/null | { ${forward}; }`
}

function pluginFor(store: string): ReturnType<typeof ownFiles> {
  const manifest = {
    name: PLUGIN_ID,
    description: 'Tells Reprise which session a pane has. Does nothing outside Reprise.',
    hooks: hookEvents.names.map((event) => ({
      event,
      matcher: MATCHERS[event],
      command: commandFor(store),
      timeout: HOOK_TIMEOUT_SECONDS,
    })),
  }
  return ownFiles({ [MANIFEST]: `${JSON.stringify(manifest, null, 2)}\n` })
}

function listOf(store: string): string {
  return join(store, 'plugins', 'installed.json')
}

export const managedHooks: ManagedHooks = inEveryStore({
  consent:
    'Reprise will add a plugin named "reprise" to Kimi Code: a folder under plugins/managed in ' +
    '~/.kimi-code, and one entry in plugins/installed.json. It does nothing outside Reprise.',
  storeOf,
  install(store, request) {
    const list = listOf(store)
    inConfig(list, (text) => {
      const changed = withEntry(text || NEW_LIST, dirname(join(store, MANIFEST)))
      if (changed !== text) writeConfig(list, changed)
    })
    pluginFor(store).install(store, request)
  },
  remove(store) {
    const list = listOf(store)
    inConfig(list, (text) => {
      const changed = text && withoutEntry(text)
      if (changed === text) return
      if (changed === NEW_LIST && lstatSync(list).isFile()) rmSync(list)
      else writeConfig(list, changed)
    })
    pluginFor(store).remove(store)
  },
  isInstalled: (store) =>
    inConfig(listOf(store), (text) => entryIn(text || NEW_LIST) !== null) &&
    pluginFor(store).isInstalled(store),
})

export function hooksSilenced(invocation: Invocation): string | null {
  try {
    const entry = entryIn(textOrEmpty(listOf(storeOf(invocation))) || NEW_LIST)
    if (!entry || entry.enabled) return null
    return `Reprise's plugin is turned off in Kimi Code. Run /plugins enable ${PLUGIN_ID} there.`
  } catch {
    // Installing the hooks reports a list that does not parse.
    return null
  }
}
