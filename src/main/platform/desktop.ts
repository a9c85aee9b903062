// How desktops differ in what they expect of an app.

export interface Desktop {
  /** Apps have a menu bar and a dock icon, outlive their windows, and use Cmd. */
  isMac: boolean
  /** Electron can set the app to start at login. */
  hasLoginItems: boolean
  notificationsTakeMarkup: boolean
  /** Who hears that the system is going down: the app, or only its native windows. */
  shutdownNotice: 'power-monitor' | 'window'
}

export const desktop: Desktop = {
  isMac: process.platform === 'darwin',
  hasLoginItems: process.platform !== 'linux',
  notificationsTakeMarkup: process.platform === 'linux',
  shutdownNotice: process.platform === 'win32' ? 'window' : 'power-monitor',
}
