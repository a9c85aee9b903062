// Hooks in the form that Claude Code began and many agents share, and ways to put them in place.

import { existsSync, rmdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { messageOf } from '../../../shared/protocol/messages'
import type { ManagedHooks, ManagedHooksRequest, ManagedStore } from '../descriptor'
import { hasContent, namesIn, writeIfChanged } from './files'
import { atHome, type Place } from './store-location'

/** `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", …}]}]}}`, as text. */
export function commandHooks(events: string[], hook: { command: string; timeout: number }): string {
  const hooks = events.map((event) => [event, [{ hooks: [{ type: 'command', ...hook }] }]])
  return JSON.stringify({ hooks: Object.fromEntries(hooks) }, null, 2)
}

/** How hooks are put into one store. Each function may throw, with the cause and the way out. */
export interface StoreHooks {
  consent: string
  storeOf(place: Place): string
  install(store: string, request: ManagedHooksRequest): void
  remove(store: string): void
  isInstalled(store: string): boolean
}

/** Covers the store that the environment names and the stores that launches have used. */
export function inEveryStore(hooks: StoreHooks): ManagedHooks {
  const each =
    (change: (store: string, request: ManagedHooksRequest) => void) =>
    (request: ManagedHooksRequest): ManagedStore[] => {
      const usual = hooks.storeOf(atHome(request.env))
      return [...new Set([usual, ...request.stores.filter(existsSync)])].map((store) => {
        try {
          change(store, request)
          return { store, installed: hooks.isInstalled(store), problem: null }
        } catch (error) {
          return { store, installed: false, problem: messageOf(error) }
        }
      })
    }
  return {
    consent: hooks.consent,
    install: each(hooks.install),
    remove: each(hooks.remove),
    status: each(() => {}),
  }
}

/**
 * For an agent that loads hooks from files that can be Reprise's alone.
 * @param files the text of each file, by its path in the store
 */
export function ownFiles(files: Record<string, string>): Omit<StoreHooks, 'consent' | 'storeOf'> {
  const paths = Object.keys(files)
  return {
    install(store) {
      for (const [path, text] of Object.entries(files)) writeIfChanged(join(store, path), text)
    },
    remove(store) {
      for (const path of paths) {
        rmSync(join(store, path), { force: true })
        for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
          const whole = join(store, folder)
          if (existsSync(whole) && namesIn(whole).length === 0) rmdirSync(whole)
        }
      }
    },
    isInstalled: (store) => paths.every((path) => hasContent(join(store, path))),
  }
}
