import { app, webContents, type WebContents } from 'electron';

/** The harness's listeners must not bring on Node's warning of a leak in the app. A limit of 0 is no limit. */
export function makeRoomForListeners(
  emitter: Pick<NodeJS.EventEmitter, 'getMaxListeners' | 'setMaxListeners'>,
  count: number,
): void {
  emitter.setMaxListeners(emitter.getMaxListeners() && emitter.getMaxListeners() + count);
}

type Emit = (this: unknown, name: string | symbol, ...args: unknown[]) => boolean;

/** Has each event of an emitter, or of a prototype's instances, pass through `wrap`. Its `emit` calls the listeners. */
export function wrapEmit(
  emitter: object,
  wrap: (name: string | symbol, args: unknown[], emit: () => boolean, emitter: object) => boolean,
): void {
  const emit = Reflect.get(emitter, 'emit') as Emit;
  const value: Emit = function (name, ...args) {
    return wrap(name, args, () => emit.call(this, name, ...args), this as object);
  };
  Object.defineProperty(emitter, 'emit', { value, writable: true, configurable: true });
}

type HearCall<Holder> = (self: Holder, args: unknown[], result?: unknown) => unknown;

/** Hears of each call of a method, on an object or on a prototype's instances. `after` is for one that has succeeded. */
export function watchCalls<Holder extends object>(
  holder: Holder,
  method: string,
  { before, after, always }: { before?: HearCall<Holder>; after?: HearCall<Holder>; always?: () => void },
): void {
  const original = Reflect.get(holder, method) as (...args: unknown[]) => unknown;
  Object.assign(holder, {
    [method](this: Holder, ...args: unknown[]) {
      before?.(this, args);
      try {
        const result = original.apply(this, args);
        after?.(this, args, result);
        return result;
      } finally {
        always?.();
      }
    },
  });
  Object.defineProperties(Reflect.get(holder, method), {
    name: { value: original?.name },
    length: { value: original?.length },
  });
}

/** For those that there are, and each new one. */
export function forEachContents(listener: (contents: WebContents) => void): void {
  for (const contents of webContents.getAllWebContents()) listener(contents);
  makeRoomForListeners(app, 1);
  app.on('web-contents-created', (_event, contents) => listener(contents));
}
