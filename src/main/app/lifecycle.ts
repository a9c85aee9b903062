// When the app ends. Closing the window is not quitting; quitting is a planned stop.
import { setTimeout as delay } from 'node:timers/promises'
import { app, BaseWindow, type Event, powerMonitor } from 'electron'
import { savingProblem } from '../../shared/protocol/saving'
import type { QuitChoice } from '../../shared/window/bridge'
import { createLog, type Log } from '../base/log'
import { desktop } from '../platform/desktop'
import type { StatePaths } from '../platform/paths'
import type { HostHandle } from '../server/open-host'
import { DesktopLink } from './desktop-link'
import { HostLink } from './host-link'
import { hasRunningWork, hasWorkingAgent } from './running-work'
import { Windows } from './windows'

const STOP_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'] as const
/** The tray and the menus wait this long, so that the panes are drawn first. */
const FIRST_PAINT_MS = 1000

export class Lifecycle {
  readonly link: HostLink
  readonly windows: Windows
  /** Held so that it is not collected. */
  private shutdownListener?: BaseWindow
  private readonly log: Log
  private mayExit = false

  /** The user has asked to quit, as opposed to the system or a command stopping the host. */
  private isQuitting = false

  constructor(paths: StatePaths) {
    this.log = createLog(paths.logFile)
    this.link = new HostLink(paths, () => void this.afterOwnHostStopped())
    this.windows = new Windows(this.link, this.log, () => void this.afterWindowClosed())
  }

  /** Call once the app is ready: until then Chromium would replace the signal handlers. */
  listen(): void {
    // With no listener, Electron quits when the last window closes.
    app.on('window-all-closed', () => {})
    app.on('activate', () => this.windows.show())
    app.on('before-quit', (event) => {
      if (this.mayExit) return
      event.preventDefault()
      this.isQuitting = true
      void this.requestQuit()
    })
    for (const signal of STOP_SIGNALS) process.on(signal, () => this.stop((host) => host.stop()))
    this.listenForShutdown()
    void this.link.firstOpened
      .then(() => delay(FIRST_PAINT_MS))
      .then(() => new DesktopLink(this.link, this.windows).follow())
    powerMonitor.on('resume', () => void this.link.wakeRemotes())
  }

  async choose(choice: QuitChoice): Promise<void> {
    if (choice === 'keep-running') this.windows.putAway()
    else await this.stop((host) => host.stop(choice === 'stop-now' ? 0 : undefined))
  }

  private listenForShutdown(): void {
    const stopAtOnce = (event?: Event): void => {
      // Asks the system to wait for the app, which it does for a few seconds.
      event?.preventDefault()
      this.isQuitting = false
      void this.stop((host) => host.stopForShutdown())
    }
    if (desktop.shutdownNotice === 'power-monitor') {
      powerMonitor.on('shutdown', stopAtOnce)
    } else {
      // Windows asks each window, and ends the app as soon as `session-end` has returned. A forced
      // shutdown may not ask.
      const listenTo = (window: BaseWindow): BaseWindow =>
        window.on('query-session-end', stopAtOnce).on('session-end', stopAtOnce)
      // A hidden window of its own, since the main one may be closed.
      this.shutdownListener = new BaseWindow({ show: false })
      listenTo(this.shutdownListener)
      app.on('browser-window-created', (_event, window) => listenTo(window))
    }
  }

  private async requestQuit(): Promise<void> {
    const state = await this.link.ownState().catch(() => null)
    const mustAsk = state && (hasWorkingAgent(state) || savingProblem(state.notices))
    if (!mustAsk) await this.stop((host) => host.stop())
    else this.windows.show(state.stopping ? undefined : { kind: 'confirm-quit' })
  }

  private async afterWindowClosed(): Promise<void> {
    if (this.mayExit || desktop.isMac) return
    // In doubt, stay: stopping would end the user's programs.
    const mustStay = await this.link
      .ownState()
      .then(
        (state) =>
          state !== null && (savingProblem(state.notices) !== null || hasRunningWork(state)),
      )
      .catch(() => true)
    if (this.windows.isOpen || this.mayExit) return
    if (!mustStay) await this.stop((host) => host.stop())
  }

  /** A headless host is left alone. */
  private async stop(stopHost: (host: HostHandle) => Promise<void>): Promise<void> {
    try {
      const host = await this.link.ownHost()
      if (host) return await stopHost(host)
    } catch (error) {
      this.log(`The host did not stop cleanly: ${error}`)
    }
    this.exit()
  }

  /** Panes cannot move between processes, so a setting made since the start has them resumed. */
  private async afterOwnHostStopped(): Promise<void> {
    if (this.isQuitting)
      await this.link
        .startHeadlessIfWanted()
        .catch((error) => this.log(`No headless host was started: ${error}`))
    this.exit()
  }

  private exit(): void {
    this.mayExit = true
    void this.windows.beforeQuit().then(() => app.quit())
  }
}
