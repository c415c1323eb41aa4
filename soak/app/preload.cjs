const { contextBridge, ipcRenderer } = require('electron');

contextBridge.exposeInMainWorld('api', {
  invoke: (...message) => ipcRenderer.invoke(...message),
  send: (...message) => ipcRenderer.send(...message),
});
