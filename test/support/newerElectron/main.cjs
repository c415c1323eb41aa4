// Makes Electron 41 behave as its newer source does, on each point where the harness could tell them apart.
// NODE_OPTIONS loads it before the harness and the app. docs/compatibility.md lists the sources.
const { join } = require('node:path');

const { get } = Map.prototype;

/** Native code finds a handler with V8's own `Map::Get`, replies by itself, and only then tells the session. */
function dispatchInvokesNatively(session, { ipcMain }) {
  const { getHiddenValue } = process._linkedBinding('electron_common_v8_util');
  const [dispatchInternal] = session.listeners('-ipc-invoke');
  session.removeAllListeners('-ipc-invoke');

  async function dispatch(event, channel, args) {
    const reply = event._replyChannel.sendReply.bind(event._replyChannel);
    const handler = [event.senderFrame?.ipc, event.sender.ipc, ipcMain]
      .map((ipc) => ipc && get.call(ipc._invokeHandlers, channel))
      .find(Boolean);
    try {
      if (!handler) throw new Error(`No handler registered for '${channel}'`);
      reply({ result: await handler(event, ...args) });
    } catch (error) {
      console.error(`Error occurred in handler for '${channel}':`, error);
      reply({ error: String(error) });
    }
  }

  const { emit } = session;
  session.emit = function (name, ...message) {
    if (name !== '-ipc-invoke') return withPreloadPath(message[0]?.sender, () => emit.call(this, name, ...message));
    const isApps = message[0].type === 'frame' && !getHiddenValue(message[0], 'internal');
    (isApps ? dispatch : dispatchInternal)(...message);
    return emit.call(this, name, ...message);
  };
}

/** A native `returnValue` can be redefined, and replies with no call of `sendReply` in JavaScript. */
function dispatchSyncNatively(session, { ipcMain }) {
  const { getHiddenValue } = process._linkedBinding('electron_common_v8_util');
  const [dispatchInternal] = session.listeners('-ipc-message-sync');
  session.removeAllListeners('-ipc-message-sync');
  session.on('-ipc-message-sync', (event, channel, args) => {
    if (event.type !== 'frame' || getHiddenValue(event, 'internal')) return dispatchInternal(event, channel, args);
    const set = event._replyChannel.sendReply.bind(event._replyChannel);
    Object.defineProperty(event, 'returnValue', { get: () => undefined, set, configurable: true });
    event.reply = (...message) => event.sender.sendToFrame([event.processId, event.frameId], ...message);
    event.sender.emit('ipc-message-sync', event, channel, ...args);
    for (const ipc of [event.senderFrame?.ipc, event.sender.ipc, ipcMain]) ipc?.emit(channel, event, ...args);
  });
}

/** Nothing in the newer source calls `_getPreloadScript`, so it may be gone. Electron 41 itself still needs it. */
function hidePreloadPath(contents) {
  Object.defineProperty(contents, '_getPreloadScript', { value: undefined, configurable: true });
}

function withPreloadPath(contents, work) {
  if (!contents || !Object.hasOwn(contents, '_getPreloadScript')) return work();
  delete contents._getPreloadScript;
  try {
    return work();
  } finally {
    hidePreloadPath(contents);
  }
}

/** Native code runs an item, and hands the application menu to each window, with no call of a replaced method. */
function runMenusNatively({ BaseWindow, Menu }) {
  const { _executeCommand } = Menu.prototype;
  Object.defineProperty(Menu.prototype, '_executeCommand', { get: () => _executeCommand, set() {} });

  const { setMenu } = BaseWindow.prototype;
  const { setApplicationMenu } = Menu;
  Menu.setApplicationMenu = (menu) => {
    const replaced = BaseWindow.prototype.setMenu;
    BaseWindow.prototype.setMenu = setMenu;
    try {
      setApplicationMenu(menu);
    } finally {
      BaseWindow.prototype.setMenu = replaced;
    }
  };
}

if (process.type === 'browser') {
  process.nextTick(() => {
    const electron = require('electron');
    runMenusNatively(electron);
    electron.app.on('web-contents-created', (_event, contents) => hidePreloadPath(contents));
    electron.app.on('session-created', (session) => {
      dispatchInvokesNatively(session, electron);
      dispatchSyncNatively(session, electron);
      session.registerPreloadScript({ id: 'newer-electron', type: 'frame', filePath: join(__dirname, 'preload.cjs') });
    });
  });
}
