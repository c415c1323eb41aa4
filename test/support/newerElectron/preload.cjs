// A native `ipcRenderer` hands a message to its listeners with no call of `emit`, and through no built-in of the page's.
const { ipcRenderer } = require('electron');

const { apply } = Reflect;
const methods = Object.getPrototypeOf(ipcRenderer);
const emitter = Object.getPrototypeOf(methods);

function emit(channel, ...message) {
  const isFromMain = message[0]?.sender === ipcRenderer;
  if (!isFromMain) return apply(emitter.emit, this, arguments);
  const registered = ipcRenderer._events[channel] ?? [];
  const listeners = typeof registered === 'function' ? [registered] : [];
  for (let index = 0; typeof registered !== 'function' && index < registered.length; index++) {
    listeners[index] = registered[index];
  }
  for (let index = 0; index < listeners.length; index++) apply(listeners[index], ipcRenderer, message);
  return listeners.length > 0;
}

// In a copy, so that no other emitter changes.
const fixedEmit = { get: () => emit, set() {}, enumerable: true };
Object.setPrototypeOf(
  methods,
  Object.create(emitter, { ...Object.getOwnPropertyDescriptors(emitter), emit: fixedEmit }),
);
