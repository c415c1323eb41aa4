// Has the harness make its choices for macOS, in an Electron that does as it does there on the points below.
if (process.type === 'browser') {
  process.nextTick(() => {
    const { app, BaseWindow, Menu } = require('electron');
    // Not before Electron's own code has set itself up for the real platform.
    app.once('browser-window-created', () => Object.defineProperty(process, 'platform', { value: 'darwin' }));

    // The system performs all roles but these, and `click()` leaves them alone.
    const OWN_ROLES = /^(?:(?:force)?reload|toggledevtools|resetzoom|zoomin|zoomout|togglespellchecker)$/;
    const { insert } = Menu.prototype;
    Menu.prototype.insert = function (position, item) {
      if (item.role && !OWN_ROLES.test(item.role)) item.click = () => {};
      return insert.call(this, position, item);
    };
    Menu.sendActionToFirstResponder = (selector) => (globalThis.selectors ??= []).push(selector);

    // `show` and `hide` come a while after the fact.
    app.on('browser-window-created', (_event, window) => {
      for (const method of ['showInactive', 'hide']) {
        window[method] = () => {
          const wasVisible = window.isVisible();
          const own = Object.getOwnPropertyDescriptor(window, 'emit');
          window.emit = () => false;
          BaseWindow.prototype[method].call(window);
          if (own) Object.defineProperty(window, 'emit', own);
          else delete window.emit;
          if (window.isVisible() === wasVisible) return;
          globalThis.notices = (globalThis.notices ?? 0) + 1;
          setTimeout(() => (window.emit(wasVisible ? 'hide' : 'show'), globalThis.notices--), 800);
        };
      }
    });
  });
}
