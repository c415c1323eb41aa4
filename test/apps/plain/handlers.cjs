const { ipcMain } = require('electron');

// Tests read this through /test/execute.
const plain = (globalThis.plain = { count: 0, notes: [] });

ipcMain.handle('echo', (_event, ...args) => args);
ipcMain.handle('sender', (event) => event.sender.id);
ipcMain.handle('count', () => ++plain.count);
ipcMain.handle('files:read', function readFile(_event, path) {
  if (!path) throw Object.assign(new TypeError('The path is empty.'), { code: 'E_PATH' });
  return `text of ${path}`;
});
ipcMain.handle('unclonable', () => ({ callback() {} }));
// Electron itself fails a call whose promise has been collected.
const held = [];
ipcMain.handle('never', () => new Promise((resolve) => held.push(resolve)));
ipcMain.on('note', (_event, ...args) => plain.notes.push(args));
ipcMain.on('note-throws', function takeNote() {
  throw new Error('No room for notes.');
});
