import { webContents, type WebContents, type WebFrameMain } from 'electron';
import { perObject } from '../../../shared/perObject.js';
import { OWN_CHANNEL, PUSH_ORDER, type TracedPush } from '../preload/preloadProtocol.js';
import type { IpcTap } from './ipcTap.js';

const TRIAL = `${OWN_CHANNEL}trial`;

/** `webContents.send`, `event.reply` and a frame's own methods all end in the prototype of any page's frame. */
export function tapPushes(tap: IpcTap, anyPage: WebContents): void {
  const { mainFrame } = anyPage;
  const frames = Object.getPrototypeOf(mainFrame) as WebFrameMain;
  const { send } = frames;
  let trialsSeen = 0;
  const windowOf = perObject((frame: WebFrameMain) =>
    frame.isDestroyed() ? undefined : webContents.fromFrame(frame)?.id,
  );

  for (const method of ['send', 'postMessage'] as const) {
    const push = frames[method] as (this: unknown, ...message: unknown[]) => void;
    frames[method] = function callee(this: WebFrameMain, channel: string, ...args: unknown[]) {
      if (channel === TRIAL) return void trialsSeen++;
      if (typeof channel !== 'string' || channel.startsWith(OWN_CHANNEL)) return push.call(this, channel, ...args);
      const scope = tap.requests.current('adopted');
      const window = windowOf(this);
      // What the page does on hearing of it, such as to open a dialog, comes of the same request.
      if (scope && tap.requests.current('traced') && window !== undefined && !this.isDestroyed()) {
        tap.requests.expectBack(scope);
        send.call(this, PUSH_ORDER, { requestId: scope.id, next: channel } satisfies TracedPush);
      }
      push.call(this, channel, ...args);
      // The second argument of `postMessage` is its ports.
      if (method === 'postMessage' && Array.isArray(args[1])) tap.emit('portsPassed', args[1], channel, window);
      tap.notePush({ channel, window, args: method === 'send' ? args : args.slice(0, 1), callee, scope });
    };
  }

  anyPage.send(TRIAL);
  anyPage.sendToFrame([mainFrame.processId, mainFrame.routingId], TRIAL);
  if (trialsSeen < 2) throw new Error("webContents.send does not call its frame's send");
}
