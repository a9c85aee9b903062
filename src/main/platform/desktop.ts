// How desktops differ in what they expect of an app. The sandboxed preload imports this, so it
// imports nothing of Node.

export interface Desktop {
  /** Apps have a menu bar and a dock icon, outlive their windows, and use Cmd. */
  isMac: boolean
  /** Where an app asks to be started at login. */
  loginStart: 'autostart-file' | 'login-item' | 'registry'
  notificationsTakeMarkup: boolean
  /** Who hears that the system is going down: the app, or only its native windows. */
  shutdownNotice: 'power-monitor' | 'window'
  /** macOS colours an image to suit its menu bar when the name ends in `Template`. */
  trayIcon: string
}

const LINUX: Desktop = {
  isMac: false,
  loginStart: 'autostart-file',
  notificationsTakeMarkup: true,
  shutdownNotice: 'power-monitor',
  trayIcon: 'tray.png',
}

const OTHERS: Record<string, Desktop> = {
  darwin: {
    isMac: true,
    loginStart: 'login-item',
    notificationsTakeMarkup: false,
    shutdownNotice: 'power-monitor',
    trayIcon: 'trayTemplate.png',
  },
  win32: {
    isMac: false,
    loginStart: 'registry',
    notificationsTakeMarkup: false,
    shutdownNotice: 'window',
    trayIcon: 'tray.png',
  },
}

/** Tests give the window another system's manners. Nothing of the host's follows the switch. */
export const desktop: Desktop =
  OTHERS[process.env.REPRISE_TEST_DESKTOP ?? process.platform] ?? LINUX
