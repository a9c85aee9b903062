// The least that Electron can do: one window, node-pty here, xterm.js in the page, and flow control.
const { join } = require('node:path')
const { app, BrowserWindow, ipcMain, Menu } = require('electron')
const { spawn } = require('node-pty')

const PAUSE_AT = 100_000
const RESUME_AT = 5000

Menu.setApplicationMenu(null)
const panes = new Map()

ipcMain.on('open', ({ sender }, id, size) => {
  const pane = { pty: spawn(process.env.SHELL, [], size), unacknowledged: 0 }
  panes.set(id, pane)
  pane.pty.onData((text) => {
    sender.send('output', id, text)
    pane.unacknowledged += text.length
    if (pane.unacknowledged > PAUSE_AT) pane.pty.pause()
  })
})
ipcMain.on('input', (_event, id, text) => panes.get(id).pty.write(text))
ipcMain.on('ack', (_event, id, length) => {
  const pane = panes.get(id)
  pane.unacknowledged -= length
  if (pane.unacknowledged < RESUME_AT) pane.pty.resume()
})

app.whenReady().then(() => {
  const webPreferences = { preload: join(__dirname, 'preload.cjs'), spellcheck: false }
  const window = new BrowserWindow({ width: 1300, height: 860, webPreferences })
  window.loadFile(join(__dirname, 'index.html'))
})
