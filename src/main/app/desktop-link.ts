// Keeps what is outside the page in step with the host: menus, tray, notifications, start at login.
import { HostClient } from '../../shared/protocol/client'
import { messageOf } from '../../shared/protocol/messages'
import type { PaneId } from '../../shared/protocol/pane'
import type { HostState, Preferences } from '../../shared/protocol/state'
import { Attention } from './attention'
import type { HostLink } from './host-link'
import { installMenuBar } from './menu-bar'
import { setStartAtLogin } from './start-at-login'
import { AppTray } from './tray'
import type { Windows } from './windows'

const RECONNECT_MS = 1000

export class DesktopLink {
  private readonly attention: Attention
  private readonly tray: AppTray
  private preferences: Preferences | null = null

  constructor(
    private readonly link: HostLink,
    private readonly windows: Windows,
  ) {
    const showPane = (paneId?: PaneId): void =>
      windows.show(paneId ? { kind: 'show-pane', paneId } : undefined)
    this.attention = new Attention({
      watchedPane: (state) => windows.watchedPane(state),
      showPane,
      tellProblem: (message) => windows.tell({ kind: 'problem', message }),
    })
    this.tray = new AppTray(showPane)
  }

  /** Follows whichever host is running, from now on. */
  async follow(): Promise<void> {
    const channel = await this.link.findRunning().catch(() => null)
    const client = channel && new HostClient(channel)
    await client?.subscribe((state) => this.apply(state)).catch(() => {})
    await client?.closed
    setTimeout(() => void this.follow(), RECONNECT_MS)
  }

  private apply(state: HostState): void {
    this.attention.follow(state)
    this.tray.follow(state)
    const [before, now] = [this.preferences, state.preferences]
    if (before === now) return
    this.preferences = now
    installMenuBar(now, (command) => this.windows.show({ kind: 'command', command }))
    try {
      // Set at each start, since the app may have moved. It is undone only when it is turned off.
      if (now.startAtLogin !== (before?.startAtLogin ?? false)) setStartAtLogin(now.startAtLogin)
    } catch (error) {
      this.windows.show({
        kind: 'problem',
        message: `Start at login could not be changed: ${messageOf(error)}`,
      })
    }
  }
}
