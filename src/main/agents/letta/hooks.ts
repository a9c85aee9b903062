// No flag attaches a mod, so a small one in Letta's own folder loads the mod that a launch names.
// Hooks in the settings would not do: those for a turn's end name no conversation.
import { basename, dirname } from 'node:path'
import { pathToFileURL } from 'node:url'
import type {
  AttachRequest,
  CommandParts,
  Environment,
  Invocation,
  ManagedHooks,
  ManagedHooksRequest,
} from '../descriptor'
import { findFlag } from '../kit/arguments'
import { isSwitchedOn } from '../kit/environment'
import { inEveryStore, ownFiles } from '../kit/hook-files'
import { copyScriptPlugin } from '../kit/script-plugin'
import { atHome } from '../kit/store-location'
import { parser } from './arguments'
import { configFolder, storeOf, USUAL_STORE } from './location'

const loader = ownFiles({
  'mods/reprise.mjs': `// Tells Reprise which conversation a pane has. Does nothing outside Reprise.
const mod = process.env.REPRISE_LETTA_MOD
export default mod ? (await import(mod)).default : () => {}
`,
})

const CONSENT =
  'Reprise will add a mod to Letta Code: the file mods/reprise.mjs in ~/.letta. ' +
  'It does nothing outside Reprise.'

/** The config folder whose mods are loaded by launches that use this store. */
function configFor(store: string, env: Environment): string {
  const isOfOtherConfig = store !== storeOf(atHome(env)) && basename(store) === USUAL_STORE
  return isOfOtherConfig ? dirname(store) : configFolder(atHome(env))
}

function hooksFor(request: ManagedHooksRequest): ManagedHooks {
  return inEveryStore({
    consent: CONSENT,
    storeOf,
    install: (store) => loader.install(configFor(store, request.env), request),
    remove: (store) => loader.remove(configFor(store, request.env)),
    isInstalled: (store) => loader.isInstalled(configFor(store, request.env)),
  })
}

export const managedHooks: ManagedHooks = {
  consent: CONSENT,
  install: (request) => hooksFor(request).install(request),
  remove: (request) => hooksFor(request).remove(request),
  status: (request) => hooksFor(request).status(request),
}

export async function attach(request: AttachRequest): Promise<CommandParts> {
  const mod = copyScriptPlugin(request, 'letta-plugin/reprise.mjs')
  return { args: [], env: { REPRISE_LETTA_MOD: pathToFileURL(mod).href } }
}

export function hooksSilenced({ args, env }: Invocation): string | null {
  const cause =
    findFlag(parser.parse(args), '--no-mods')?.words[0] ??
    ['LETTA_DISABLE_MODS', 'LETTA_DISABLE_EXTENSIONS'].find((name) => isSwitchedOn(env[name]))
  return cause ? `${cause} turns off Reprise's mod too. Start Letta Code without it.` : null
}
