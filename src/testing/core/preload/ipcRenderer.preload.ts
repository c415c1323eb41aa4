import { ipcRenderer } from 'electron';
import { OWN_CHANNEL, type PreloadMessage } from './preloadProtocol.js';

const { apply } = Reflect;
const { postMessage } = ipcRenderer;

export const tell = (message: PreloadMessage): void => apply(postMessage, ipcRenderer, [OWN_CHANNEL, message]);

type Methods = Record<string, (...args: unknown[]) => unknown>;

// Preloads copy `ipcRenderer`, or its prototype, to the page. What they find there must stay as it was, or the page
// would gain a method. So each one is replaced at its own level, and the emitter's in a copy that no other emitter has.
const ownMethods = Object.getPrototypeOf(ipcRenderer) as Methods;
let emitterCopy: Methods | undefined;

function emitterMethods(): Methods {
  if (emitterCopy) return emitterCopy;
  const emitter = Object.getPrototypeOf(ownMethods) as object;
  const copy = Object.create(emitter, Object.getOwnPropertyDescriptors(emitter)) as Methods;
  Object.setPrototypeOf(ownMethods, copy);
  return (emitterCopy = copy);
}

/** An error's stack has ten frames, and each wrapper takes some from the app. This way one can make do with a single one. */
export function replaceMethods(methods: string[], replace: (original: Methods[string]) => Methods[string]): void {
  for (const method of methods) {
    const holder = Object.hasOwn(ownMethods, method) ? ownMethods : emitterMethods();
    holder[method] = replace(holder[method] as Methods[string]);
    // An `emit` that is out of reach is never called, and the listeners serve.
    if (method !== 'emit' && Reflect.get(ipcRenderer, method) !== holder[method])
      throw new Error(`ipcRenderer.${method} cannot be replaced`);
  }
}

/** `proceed` calls the method itself. */
export function wrapIpcRenderer(methods: string[], around: (args: unknown[], proceed: () => unknown) => unknown): void {
  replaceMethods(
    methods,
    (original) =>
      function (this: unknown, ...args) {
        return around(args, () => apply(original, this, args));
      },
  );
}

export function beforeEachCall(methods: string[], listener: (args: unknown[]) => void): void {
  replaceMethods(
    methods,
    (original) =>
      function (this: unknown, ...args) {
        listener(args);
        return apply(original, this, args);
      },
  );
}
