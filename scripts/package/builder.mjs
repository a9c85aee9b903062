// Runs electron-builder on the very runtime that is running this script.
import { dirname, resolve } from 'node:path'

// Or Electron's Node would take each archive for a folder.
Object.assign(process, { noAsar: true })
delete process.env.ELECTRON_RUN_AS_NODE

const { build } = await import('electron-builder')
const folder = dirname(process.execPath)
await build({
  publish: 'never',
  config: {
    electronVersion: process.versions.electron,
    // On macOS the program is in Electron.app/Contents/MacOS.
    electronDist: process.platform === 'darwin' ? resolve(folder, '../../..') : folder,
  },
})
