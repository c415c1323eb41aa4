const { contextBridge, ipcRenderer } = require('electron');

contextBridge.exposeInMainWorld('cart', {
  add: (item) => ipcRenderer.invoke('cart:add', item),
  setCurrency: (currency) => ipcRenderer.invoke('cart:currency', currency),
  onChanged: (listener) => void ipcRenderer.on('cart:changed', (_event, ...total) => listener(...total)),
});
