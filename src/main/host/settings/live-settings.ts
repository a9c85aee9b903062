import { statSync } from 'node:fs'
import type { StateFeed } from '../state-feed'
import { DEFAULT_SETTINGS, readSettings, type Settings } from './settings'

/** The settings as they are on disk now. A watcher would miss editors that replace the file. */
export class LiveSettings {
  private settings = DEFAULT_SETTINGS
  private stamp: string | null = null

  constructor(
    private readonly file: string,
    private readonly feed: StateFeed,
  ) {}

  /** The same object until the file changes. */
  current(): Settings {
    const stamp = this.stampOfFile()
    if (stamp !== this.stamp) {
      this.stamp = stamp
      this.reload()
    }
    return this.settings
  }

  private stampOfFile(): string {
    try {
      const { ino, ctimeMs, size } = statSync(this.file)
      return `${ino} ${ctimeMs} ${size}`
    } catch {
      return 'absent'
    }
  }

  private reload(): void {
    const { settings, problems } = readSettings(this.file, this.settings)
    this.settings = settings
    const { theme, fontSize, fontFamily, scrollback } = settings
    this.feed.set('appearance', { theme, fontSize, fontFamily, scrollback })
    if (problems.length === 0) {
      this.feed.withdraw('settings')
      return
    }
    const message = `Check ${this.file}: ${problems.join('; ')}.`
    this.feed.notify({ id: 'settings', level: 'warning', message, dismissable: true })
  }
}
