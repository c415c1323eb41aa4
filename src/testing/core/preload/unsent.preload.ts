// Tells the main process of a call that `ipcRenderer` has refused to send.
import { contextBridge } from 'electron';
import { stringify } from '../../../shared/values/json.js';
import { peekOwn } from '../../../shared/values/peek.js';
import { preview } from '../../../shared/values/preview.js';
import type { CallType } from '../ipc/ipcCall.js';
import { replaceMethods, tell } from './ipcRenderer.preload.js';
import { CLONE_ERROR } from './preloadProtocol.js';

const { apply } = Reflect;
const { then } = Promise.prototype;
const isIsolated = process.contextIsolated;

const ARGUMENTS_BUDGET = 2000;

/** An invoke fails after its caller has moved on. So once one has, the page's stack is taken before each on its channel. */
const failedChannels: Record<string, true> = Object.create(null);

/** A stack has only the frames of the world that takes it. */
function pageStack(): string | undefined {
  try {
    return isIsolated ? contextBridge.executeInMainWorld({ func: () => new Error().stack }) : undefined;
  } catch {
    return undefined;
  }
}

/** Without isolation an argument may be a Proxy, which cannot be read without running the page's code. */
const shown = (arg: unknown, budget: number): unknown =>
  isIsolated || typeof arg !== 'object' || arg === null ? preview(arg, budget) : { $js: 'Unreadable' };

function report(type: CallType, message: unknown[], error: Error, stackInPage: string | undefined): void {
  const channel = message[0];
  if (typeof channel !== 'string') return;
  failedChannels[channel] = true;
  try {
    const args: unknown[] = [];
    // By index, since the page may have replaced an array's methods to learn what passes through them.
    for (let index = 1; index < message.length; index++)
      args[index - 1] = shown(message[index], ARGUMENTS_BUDGET / (message.length - 1));
    tell({ kind: 'unsent', type, channel, args: stringify(args), stack: String(error.stack), pageStack: stackInPage });
  } catch {
    // The page has replaced a built-in. It must still get its own error.
  }
}

export function reportUnsent(): void {
  replaceMethods(
    ['invoke'],
    (invoke) =>
      function (this: unknown, ...message) {
        const stack = typeof message[0] === 'string' && failedChannels[message[0]] ? pageStack() : undefined;
        const passOn = (error: unknown): never => {
          if (peekOwn(error, 'message') === CLONE_ERROR) report('invoke', message, error as Error, stack);
          throw error;
        };
        // The caller gets the new promise, so that a rejection which it ignores is still reported as unhandled.
        return apply(then, apply(invoke, this, message), [undefined, passOn]);
      },
  );
  replaceMethods(
    ['send', 'sendSync', 'postMessage'],
    (send) =>
      function (this: unknown, ...message) {
        let wasSent = false;
        try {
          const result = apply(send, this, message);
          wasSent = true;
          return result;
        } finally {
          // To catch the error and throw it again would change where the page is told that it came from.
          if (!wasSent) report('send', message, new Error(), pageStack());
        }
      },
  );
}
