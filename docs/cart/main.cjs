// The app of the walk-through. It has one bug, on purpose.
const { app, BrowserWindow, ipcMain } = require('electron');
const { join } = require('node:path');
const { priceOf } = require('./prices.cjs');

const cart = { currency: 'EUR', items: [], total: 0 };

function update(page) {
  cart.total = cart.items.reduce((sum, item) => sum + priceOf(item, cart.currency), 0);
  console.log('Total: %d %s', cart.total, cart.currency);
  page.send('cart:changed', cart.total, cart.currency);
}

ipcMain.handle('cart:add', (event, item) => {
  cart.items.push(item);
  update(event.sender);
});
ipcMain.handle('cart:currency', (event, currency) => {
  cart.currency = currency;
  update(event.sender);
});

app.whenReady().then(() => {
  const window = new BrowserWindow({ webPreferences: { preload: join(__dirname, 'preload.cjs') } });
  return window.loadFile(join(__dirname, 'index.html'));
});
