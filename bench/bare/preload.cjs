const { contextBridge, ipcRenderer } = require('electron')

contextBridge.exposeInMainWorld('bare', {
  send: (...message) => ipcRenderer.send(...message),
  onOutput: (listener) => ipcRenderer.on('output', (_event, id, text) => listener(id, text)),
})
