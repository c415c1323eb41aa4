const { contextBridge, ipcRenderer } = require('electron');

const electronAPI = {
  version: '1.0',
  echo: (...args) => ipcRenderer.invoke('echo', ...args),
  files: { read: (path) => ipcRenderer.invoke('files:read', path) },
  note: (text) => ipcRenderer.send('note', text),
  onChanged: (listener) => void ipcRenderer.on('changed', (_event, value) => listener(value)),
};

if (process.contextIsolated) contextBridge.exposeInMainWorld('electronAPI', electronAPI);
else window.electronAPI = electronAPI;
