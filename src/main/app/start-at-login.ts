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
  // The second names the sandbox's helper, where `platform/linux/sandbox.ts` has had to move that.
  const variables = ['REPRISE_HOME', 'CHROME_DEVEL_SANDBOX'].flatMap((name) =>
    process.env[name] ? `${name}=${process.env[name]}` : [],
  )
  return [
    ...(variables.length > 0 ? ['env', ...variables] : []),
    process.execPath,
    ...appArguments(),
  ]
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
