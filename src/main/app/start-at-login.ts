import { app } from 'electron'
import { type Desktop, desktop } from '../platform/desktop'
import { setAutostart } from '../platform/linux/autostart'
import { setLoginAgent } from '../platform/mac/login-agent'

function appArguments(): string[] {
  return [
    ...process.argv.filter((word) => ['--no-sandbox', '--disable-gpu'].includes(word)),
    ...(app.isPackaged ? [] : [app.getAppPath()]),
  ]
}

function wholeCommand(): string[] {
  const { REPRISE_HOME } = process.env
  const withHome = REPRISE_HOME ? ['env', `REPRISE_HOME=${REPRISE_HOME}`] : []
  return [...withHome, process.execPath, ...appArguments()]
}

const WAYS: Record<Desktop['loginStart'], (isOn: boolean) => void> = {
  'autostart-file': (isOn) => setAutostart(isOn ? wholeCommand() : null),
  'login-item': (isOn) => {
    // A login item opens the bundle and no more, which under `npm start` is a bare Electron.
    const isBundleEnough = app.isPackaged && !process.env.REPRISE_HOME
    app.setLoginItemSettings({ openAtLogin: isOn && isBundleEnough })
    setLoginAgent(isOn && !isBundleEnough ? wholeCommand() : null)
  },
  // Electron 45 quotes each argument itself, whatever its documentation says.
  registry: (isOn) => app.setLoginItemSettings({ openAtLogin: isOn, args: appArguments() }),
}

export const setStartAtLogin: (isOn: boolean) => void = WAYS[desktop.loginStart]
