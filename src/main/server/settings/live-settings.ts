import { statSync } from 'node:fs'
import { setCustomAgents } from '../../agents/lookup'
import { writePrivateFile } from '../../base/files'
import type { StateFeed } from '../../machine/host/state-feed'
import type { StatePaths } from '../../platform/paths'
import { readClientAgents } from './client-agents'
import {
  DEFAULT_SETTINGS,
  readSettings,
  type Settings,
  type SettingsReading,
  shownSettings,
} from './settings'

function stampOf(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false })
    return `${stats?.ino} ${stats?.ctimeMs} ${stats?.size}`
  } catch {
    return 'unreadable'
  }
}

/** For a start that finds the file broken. Commands and variables stay out, since they may hold secrets. */
function keepLastGood(paths: StatePaths, settings: Settings): void {
  const {
    agents: _agents,
    launchers: _launchers,
    customAgents: _custom,
    runAgain: _runAgain,
    ...plain
  } = settings
  try {
    writePrivateFile(paths.lastGoodSettings, JSON.stringify(plain))
  } catch {
    // The store reports a full disk.
  }
}

/** Reads the settings, and makes their custom agents known. This machine's own come before a client's. */
export function loadSettings(paths: StatePaths, previous?: Settings): SettingsReading {
  const reading = readSettings(
    paths.settingsFile,
    previous ?? readSettings(paths.lastGoodSettings).settings,
  )
  setCustomAgents({ ...readClientAgents(paths.clientAgents), ...reading.settings.customAgents })
  return reading
}

/** The settings as they are on disk now. A watcher would miss editors that replace the file. */
export class LiveSettings {
  private settings: Settings | undefined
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
    const { settings, problems } = loadSettings(this.paths, this.settings)
    this.settings = settings
    const { appearance, preferences } = shownSettings(settings)
    this.feed.set('appearance', appearance)
    this.feed.set('preferences', preferences)
    if (problems.length === 0) {
      this.feed.withdraw('settings')
      keepLastGood(this.paths, settings)
      return
    }
    const message = `Check ${this.paths.settingsFile}: ${problems.join('; ')}.`
    this.feed.notify({ id: 'settings', level: 'warning', message, dismissable: true })
  }
}
