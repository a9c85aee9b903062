import { statSync } from 'node:fs'
import { setCustomAgents } from '../../agents/lookup'
import type { StateFeed } from '../../machine/host/state-feed'
import type { StatePaths } from '../../platform/paths'
import { readClientAgents } from './client-agents'
import { lastGoodOf, type SettingsReading } from './parse-settings'
import { keepLastGood, readLastGood, readSettings } from './read-settings'
import { DEFAULT_SETTINGS, type Settings, shownSettings } from './settings'

function stampOf(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false })
    return `${stats?.ino} ${stats?.ctimeMs} ${stats?.size}`
  } catch {
    return 'unreadable'
  }
}

/**
 * Reads the settings, and makes their custom agents known. This machine's own come before a client's.
 * @param described custom agents as they last read well. An agent whose entry has gone bad cannot
 * be started, but the hooks of one that is running must still be understood.
 */
export function loadSettings(
  paths: StatePaths,
  last = readLastGood(paths),
  described: Settings['customAgents'] = {},
): SettingsReading {
  const reading = readSettings(paths.settingsFile, last)
  const { customAgents, unusable } = reading.settings
  const running = Object.entries(described).filter(([id]) => unusable?.[`customAgents.${id}`])
  setCustomAgents({
    ...readClientAgents(paths.clientAgents),
    ...Object.fromEntries(running),
    ...customAgents,
  })
  return reading
}

/** The settings as they are on disk now. A watcher would miss editors that replace the file. */
export class LiveSettings {
  private settings: Settings | undefined
  private described: Settings['customAgents'] = {}
  private stamp: string | null = null
  private readonly listeners = new Set<() => void>()

  constructor(
    private readonly paths: StatePaths,
    private readonly feed: StateFeed,
  ) {}

  /**
   * The listener is called just after a change is found, so that it may ask for the settings itself.
   * @returns a function that removes the listener
   */
  onChange(listener: () => void): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  /** The same object until the file changes. */
  current(): Settings {
    const stamp = stampOf(this.paths.settingsFile) + stampOf(this.paths.clientAgents)
    if (stamp !== this.stamp) {
      if (this.stamp !== null) setImmediate(() => this.announce())
      this.stamp = stamp
      this.reload()
    }
    return this.settings ?? DEFAULT_SETTINGS
  }

  private announce(): void {
    for (const listener of this.listeners) listener()
  }

  private reload(): void {
    const last = this.settings && lastGoodOf(this.settings)
    const { settings, problems } = loadSettings(this.paths, last, this.described)
    this.settings = settings
    this.described = { ...this.described, ...settings.customAgents }
    keepLastGood(this.paths, settings)
    const { appearance, preferences } = shownSettings(settings)
    this.feed.set('appearance', appearance)
    this.feed.set('preferences', preferences)
    if (problems.length === 0) {
      this.feed.withdraw('settings')
      return
    }
    const message = `Check ${this.paths.settingsFile}: ${problems.join('; ')}.`
    this.feed.notify({ id: 'settings', level: 'warning', message, dismissable: true })
  }
}
