import { webContents, type WebFrameMain } from 'electron';
import { framePrototype } from '../electronInternals.js';
import { OWN_CHANNEL, orderTo } from '../preload/preloadProtocol.js';
import type { Recorder } from './recorder.js';

export function recordPushes(recorder: Recorder): void {
  const frames = framePrototype();
  const { send } = frames;
  const windows = new WeakMap<WebFrameMain, number | undefined>();
  const windowOf = (frame: WebFrameMain): number | undefined => {
    if (!windows.has(frame)) windows.set(frame, frame.isDestroyed() ? undefined : webContents.fromFrame(frame)?.id);
    return windows.get(frame);
  };

  for (const method of ['send', 'postMessage'] as const) {
    const push = frames[method] as (this: unknown, ...message: unknown[]) => void;
    frames[method] = function callee(this: WebFrameMain, channel: string, ...args: unknown[]) {
      if (typeof channel !== 'string' || channel.startsWith(OWN_CHANNEL)) return push.call(this, channel, ...args);
      const cause = recorder.causes?.current('certain');
      const window = windowOf(this);
      // What the page does on hearing of it, such as to open a dialog, comes of the same request.
      if (cause && window !== undefined && !this.isDestroyed()) {
        recorder.causes?.expectBack(cause);
        send.call(this, orderTo({ mark: cause.mark, next: channel }));
      }
      push.call(this, channel, ...args);
      // The second argument of `postMessage` is its ports.
      recorder.emit('pushed', { channel, window, args: method === 'send' ? args : args.slice(0, 1), callee, cause });
    };
  }
}
