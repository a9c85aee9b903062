// Tells the desktop which agents need the user: notifications, the dock's badge and the tray.
import { app, Notification } from 'electron'
import { needsYou, type Pane, type PaneId } from '../../shared/protocol/pane'
import { focusedPaneId, type HostState, LOCAL_HOST } from '../../shared/protocol/state'
import { agentName } from '../agents/lookup'
import { desktop } from '../platform/desktop'

interface Surroundings {
  isWindowFocused(): boolean
  showPane(paneId: PaneId): void
  /** False when there is no window to say it in. */
  tellProblem(message: string): boolean
}

export function describeNeed({ agent, attention, status, host }: Pane): string {
  const ended = attention?.kind === 'failed' ? 'has failed' : 'has finished'
  const what = status === 'waiting' || attention?.kind === 'waiting' ? 'needs you' : ended
  return `${agentName(agent ?? 'An agent')} ${what}${host === LOCAL_HOST ? '' : ` on ${host}`}`
}

export class Attention {
  /** Held until dealt with, or a click on one would be lost when it is collected. */
  private readonly shown = new Map<PaneId, { at: number; notification: Notification | null }>()
  private isFirst = true
  private count = 0
  private hasToldOfFailure = false

  constructor(private readonly around: Surroundings) {}

  follow(state: HostState): void {
    for (const [id, { at, notification }] of this.shown) {
      if (state.panes[id]?.attention?.at === at) continue
      notification?.close()
      this.shown.delete(id)
    }
    const panes = Object.values(state.panes)
    for (const pane of panes) {
      if (!pane.attention || this.shown.has(pane.id)) continue
      const isInView = this.around.isWindowFocused() && focusedPaneId(state) === pane.id
      const isWanted = state.preferences.notifications && !isInView && !this.isFirst
      this.shown.set(pane.id, {
        at: pane.attention.at,
        notification: isWanted ? this.notify(pane) : null,
      })
    }
    this.isFirst = false
    const count = panes.filter(needsYou).length
    if (count !== this.count) app.setBadgeCount(count)
    this.count = count
  }

  private notify(pane: Pane): Notification {
    const body = desktop.notificationsTakeMarkup
      ? pane.title.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)
      : pane.title
    const notification = new Notification({ title: describeNeed(pane), body })
    notification.on('click', () => this.around.showPane(pane.id))
    notification.on('failed', (_event, cause) => this.afterFailure(cause))
    notification.show()
    return notification
  }

  /** macOS refuses the notifications of an app that the user has not allowed, or that is unsigned. */
  private afterFailure(cause: string): void {
    app.dock?.bounce()
    this.hasToldOfFailure ||= this.around.tellProblem(
      `The system did not show a notification (${cause}). Allow Reprise's notifications in the system's settings, or turn them off in Reprise's.`,
    )
  }
}
