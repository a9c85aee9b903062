import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { type AppBridge, type AppRequests, IPC } from '../../shared/window/bridge'
import { desktop } from '../platform/desktop'

function request<Value>(name: keyof AppRequests, argument?: unknown): Promise<Value> {
  return ipcRenderer.invoke(IPC.request, name, argument)
}

const bridge: AppBridge = {
  isMac: desktop.isMac,
  pathOfFile: (file) => webUtils.getPathForFile(file),
  connect: () => request('connect'),
  readClipboard: () => request('readClipboard'),
  readClipboardImage: () => request('readClipboardImage'),
  writeClipboard: (text) => request('writeClipboard', text),
  openLink: (address) => request('openLink', address),
  exportSession: (what) => request('exportSession', what),
  keepView: (place) => request('keepView', place),
  desktop: {
    pickFolder: () => request('pickFolder'),
    openSettings: () => request('openSettings'),
    openLocalPort: (port) => request('openLocalPort', port),
    quit: () => request('quit'),
    chooseQuit: (choice) => request('chooseQuit', choice),
    newWindow: () => request('newWindow'),
  },
  sendToHost: (connection, message) => ipcRenderer.send(IPC.toHost, connection, message),
  // The listeners never see the IPC event, which would hand the page `ipcRenderer` itself.
  onHostMessage: (listener) => {
    ipcRenderer.on(IPC.fromHost, (_event, message) => listener(message))
  },
  onEvent: (listener) => {
    ipcRenderer.on(IPC.event, (_event, appEvent) => listener(appEvent))
  },
}

contextBridge.exposeInMainWorld('reprise', bridge)
