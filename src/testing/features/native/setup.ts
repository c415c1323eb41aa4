import { clipboard, Notification, shell, Tray } from 'electron';
import { peek } from '../../../shared/values/peek.js';
import { defineHook, tryHook } from '../../core/degradation.js';
import { DormantHook } from '../../core/dormantHook.js';
import { defineFeature } from '../../core/feature.js';
import { coverNativeCalls, notificationCall, type NativeHook } from '../../core/nativeCalls.js';

const NATIVE_CALLS = defineHook(
  'native-calls',
  'Notifications, shell calls and clipboard writes cannot be seen.',
  'Look at the desktop.',
);

/** An app may take a function out of `shell` as it loads. The hook sleeps until a request asks for effects. */
export const nativeFeature = defineFeature({
  setup() {
    const hook: NativeHook = new DormantHook();
    tryHook(NATIVE_CALLS, () => {
      const { openExternal } = shell;
      coverNativeCalls(hook, shell, clipboard);
      if (shell.openExternal === openExternal) throw new Error('shell.openExternal cannot be replaced');
      const { prototype } = Notification;
      // By Electron's own getters, and not those of a subclass.
      hook.cover(prototype, 'show', (_args, shown) =>
        notificationCall(Reflect.get(prototype, 'title', shown), Reflect.get(prototype, 'body', shown)),
      );
      hook.cover(Tray.prototype, 'displayBalloon', ([options]) =>
        notificationCall(peek(options, 'title'), peek(options, 'content')),
      );
    });
    return hook;
  },
});
