const { contextBridge, ipcRenderer } = require('electron')

contextBridge.exposeInMainWorld('bridge', {
  send: (...message) => ipcRenderer.send(...message),
  onOutput: (listener) => ipcRenderer.on('output', (_event, id, text) => listener(id, text)),
})
