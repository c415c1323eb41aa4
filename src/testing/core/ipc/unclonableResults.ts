// When a result cannot be cloned, Electron 41 and later leave the page's promise pending for good, and only log an error.
// To try the clone beforehand would run the result's getters twice. So the log is read, for the moment of the reply.
import { handlerErrorLine } from '../electronInternals.js';

interface Reply {
  channel: string;
  onUnclonable(error: unknown): void;
}

const SOON = Promise.resolve();

let replying: Reply | undefined;
let isWatching = false;

/** Call it from the promise callback just before Electron's own, and with no reply if that one will report a throw. */
export function watchReply(reply: Reply | undefined): void {
  replying = reply;
  if (!reply || isWatching) return;
  isWatching = true;
  // Not the diagnostics channel: many apps replace `console.error` with a logger's.
  const original = console.error;
  const watch = (...args: unknown[]): void => {
    if (replying && args[0] === handlerErrorLine(replying.channel)) replying.onUnclonable(args[1]);
    original.apply(console, args);
  };
  Reflect.set(console, 'error', watch);
  const restore = (last: Reply | undefined): void => {
    // Another result has come since, whose reply may be still to go.
    if (replying && replying !== last) return void SOON.then(restore.bind(undefined, replying));
    if (console.error === watch) console.error = original;
    replying = undefined;
    isWatching = false;
  };
  void SOON.then(() => restore(reply));
}
