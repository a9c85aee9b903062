// Tells the desktop which agents need the user: notifications, the dock's badge and the tray.
import { app, Notification } from 'electron'
import { type Need, needsYou } from '../../shared/protocol/needs'
import type { Pane, PaneId } from '../../shared/protocol/pane'
import type { HostState } from '../../shared/protocol/state'
import { desktop } from '../platform/desktop'
import { describeNeed, isStillUnread, News } from '../server/events/news'

interface Surroundings {
  watchedPane(state: HostState): PaneId | undefined
  showPane(paneId: PaneId): void
  /** False when there is no window to say it in. */
  tellProblem(message: string): boolean
}

export class Attention {
  private readonly news = new News()
  /** Held until dealt with, or a click on one would be lost when it is collected. */
  private readonly shown = new Map<PaneId, { need: Need; notification: Notification }>()
  private count = 0
  private hasToldOfFailure = false

  constructor(private readonly around: Surroundings) {}

  follow(state: HostState): void {
    for (const [id, { need, notification }] of this.shown) {
      if (isStillUnread(state.panes[id], need)) continue
      notification.close()
      this.shown.delete(id)
    }
    const panes = Object.values(state.panes)
    for (const { pane, need } of this.news.take(panes)) {
      const isInView = this.around.watchedPane(state) === pane.id
      if (isInView || !state.preferences.notifications) continue
      this.shown.get(pane.id)?.notification.close()
      this.shown.set(pane.id, { need, notification: this.notify(pane, need) })
    }
    const count = panes.filter(needsYou).length
    if (count !== this.count) app.setBadgeCount(count)
    this.count = count
  }

  private notify(pane: Pane, need: Need): Notification {
    const body = desktop.notificationsTakeMarkup
      ? pane.title.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)
      : pane.title
    const notification = new Notification({ title: describeNeed(pane, need), body })
    notification.on('click', () => this.around.showPane(pane.id))
    notification.on('failed', (_event, cause) => this.afterFailure(cause))
    notification.show()
    return notification
  }

  /** macOS refuses the notifications of an app that the user has not allowed, or that is unsigned. */
  private afterFailure(cause: string): void {
    app.dock?.bounce()
    this.hasToldOfFailure ||= this.around.tellProblem(
      `The system did not show a notification${cause && ` (${cause})`}. Allow Reprise's notifications in the system's settings, or turn them off in Reprise's.`,
    )
  }
}
