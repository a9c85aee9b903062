// Cursor reads hooks from `~/.cursor`, wherever its chats are.

import { existsSync, lstatSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../../../shared/protocol/messages'
import type { ManagedHooks, ManagedHooksRequest, ManagedStore } from '../descriptor'
import { inConfig, writeConfig } from '../kit/config-file'
import { homeOf } from '../kit/environment'
import { atHome } from '../kit/store-location'
import { addHooks, hasHooks, NEW_FILE, removeHooks } from './config-edit'
import { storeOf } from './store'

function install(config: string): void {
  inConfig(config, (text) => {
    const changed = addHooks(existsSync(config) ? text : NEW_FILE)
    if (changed !== text) writeConfig(config, changed)
  })
}

function remove(config: string): void {
  if (!existsSync(config)) return
  inConfig(config, (text) => {
    const changed = removeHooks(text)
    if (changed === NEW_FILE && !lstatSync(config).isSymbolicLink()) rmSync(config)
    else if (changed !== text) writeConfig(config, changed)
  })
}

/** A single `hooks.json` serves every store, so all stores get the same answer. */
function forAllStores(change: (config: string) => void) {
  return ({ env, stores }: ManagedHooksRequest): ManagedStore[] => {
    const config = join(homeOf(env), '.cursor', 'hooks.json')
    const state: Omit<ManagedStore, 'store'> = { installed: false, problem: null }
    const isInstalled = (): boolean => existsSync(config) && inConfig(config, hasHooks)
    try {
      // Checked beforehand too, so that a failed removal reports the hooks as still installed.
      state.installed = isInstalled()
      change(config)
      state.installed = isInstalled()
    } catch (error) {
      state.problem = messageOf(error)
    }
    const all = new Set([storeOf(atHome(env)), ...stores])
    return [...all].map((store) => ({ store, ...state }))
  }
}

export const managedHooks: ManagedHooks = {
  consent:
    'Reprise adds three entries to ~/.cursor/hooks.json, and changes nothing else in it. They ' +
    'report the chat to Reprise, and do nothing outside a pane.',
  install: forAllStores(install),
  remove: forAllStores(remove),
  status: forAllStores(() => {}),
}
