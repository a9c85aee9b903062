// Hermes takes hooks only from a plugin that is in a profile's folder and enabled in its config.

import { existsSync, lstatSync, readFileSync, rmdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { messageOf } from '../../../shared/protocol/messages'
import type { ManagedHooks, ManagedHooksRequest, ManagedStore } from '../descriptor'
import { inConfig, writeConfig } from '../kit/config-file'
import { hasContent, namesIn, parseJson, textOrEmpty, writeIfChanged } from '../kit/files'
import { atHome } from '../kit/store-location'
import { enablePlugin, PLUGIN_NAME, pluginState, withoutPlugin } from './config-edit'
import { homeIn, namedProfilesOf, nativeRoot, rootOf } from './profiles'

const PLUGIN_FILES = [
  'failures.py',
  'questions.py',
  'reporter.py',
  'shared_gateway.py',
  'turn_watch.py',
  'worktree.py',
  '__init__.py',
  'plugin.yaml',
]

/** Kept in the plugin's folder. It marks the folder as Reprise's, and says what to undo. */
const Receipt = z.object({
  edit: z.object({ removed: z.string(), inserted: z.string() }).nullable(),
  madeConfig: z.boolean(),
  madePluginsFolder: z.boolean(),
})

interface Paths {
  config: string
  plugins: string
  plugin: string
  receipt: string
}

function pathsIn(store: string): Paths {
  const plugins = join(store, 'plugins')
  const plugin = join(plugins, PLUGIN_NAME)
  const config = join(store, 'config.yaml')
  return { config, plugins, plugin, receipt: join(plugin, 'installed-by-reprise.json') }
}

function storesIn({ env, stores }: ManagedHooksRequest): string[] {
  const home = homeIn(atHome(env))
  const used = [home, nativeRoot(env), ...stores]
  const roots = used.map((store) => rootOf(store, env))
  const all = [...roots, ...used, ...roots.flatMap(namedProfilesOf)]
  // A deleted profile stays deleted, but a Hermes that has never run gets its root.
  return [...new Set(all)].filter((store) => store === roots[0] || existsSync(store))
}

function isForeign({ plugin, receipt }: Paths): boolean {
  return existsSync(join(plugin, 'plugin.yaml')) && !existsSync(receipt)
}

/** Throws the reason why the plugin must not be installed here, if there is one. */
function isEnabled(paths: Paths): boolean {
  if (isForeign(paths)) throw new Error(`${paths.plugin} is not Reprise's plugin. Move it away.`)
  const state = inConfig(paths.config, pluginState)
  if (state !== 'disabled') return state === 'enabled'
  throw new Error(`${paths.config} lists "${PLUGIN_NAME}" in plugins.disabled. Take it out there.`)
}

function isInstalled(paths: Paths): boolean {
  return isEnabled(paths) && PLUGIN_FILES.every((name) => hasContent(join(paths.plugin, name)))
}

function install(paths: Paths, resources: string): void {
  const change = isEnabled(paths) ? null : inConfig(paths.config, enablePlugin)
  const earlier = parseJson(textOrEmpty(paths.receipt), Receipt)
  const receipt: z.infer<typeof Receipt> = {
    edit: change?.edit ?? earlier?.edit ?? null,
    madeConfig: earlier?.madeConfig ?? !lstatSync(paths.config, { throwIfNoEntry: false }),
    madePluginsFolder: earlier?.madePluginsFolder ?? !existsSync(paths.plugins),
  }
  // In this order, an install that is cut short can always be finished or undone.
  writeIfChanged(paths.receipt, JSON.stringify(receipt))
  for (const name of PLUGIN_FILES) {
    const source = readFileSync(join(resources, 'hermes-plugin', name))
    writeIfChanged(join(paths.plugin, name), source)
  }
  if (change) inConfig(paths.config, () => writeConfig(paths.config, change.text))
}

function remove(paths: Paths): void {
  if (isForeign(paths)) return
  const receipt = parseJson(textOrEmpty(paths.receipt), Receipt)
  // First, so that the hooks stop even where the config cannot be edited.
  for (const name of PLUGIN_FILES) rmSync(join(paths.plugin, name), { force: true })
  inConfig(paths.config, (text) => {
    const restored = withoutPlugin(text, receipt?.edit ?? null)
    if (restored === '' && receipt?.madeConfig) rmSync(paths.config, { force: true })
    else if (restored !== text) writeConfig(paths.config, restored)
  })
  if (existsSync(paths.receipt)) rmSync(paths.plugin, { recursive: true })
  if (receipt?.madePluginsFolder && namesIn(paths.plugins).length === 0) rmdirSync(paths.plugins)
}

/** `work` says whether the plugin is installed afterwards. One store's trouble is its own. */
function inEachStore(
  request: ManagedHooksRequest,
  work: (paths: Paths) => boolean,
): ManagedStore[] {
  return storesIn(request).map((store) => {
    try {
      return { store, installed: work(pathsIn(store)), problem: null }
    } catch (error) {
      return { store, installed: false, problem: messageOf(error) }
    }
  })
}

export const managedHooks: ManagedHooks = {
  consent:
    'Hermes reports its sessions only to a plugin. Reprise will put one in plugins/reprise of ' +
    'every Hermes profile, later ones too, and add "reprise" to plugins.enabled in each ' +
    'config.yaml. It does nothing outside Reprise, and `reprise hooks remove` undoes both.',
  install: (request) =>
    inEachStore(request, (paths) => {
      install(paths, request.resources)
      return true
    }),
  remove: (request) =>
    inEachStore(request, (paths) => {
      remove(paths)
      return false
    }),
  status: (request) => inEachStore(request, isInstalled),
}
