// Where the main process's stores can be reached from: its handlers and listeners, its modules and its globals.
import { app, BaseWindow } from 'electron';
import { createRequire } from 'node:module';
import { join, parse } from 'node:path';
import { types } from 'node:util';
import { isOwnListener } from '../../../shared/ownListener.js';
import { isDependency, isHarnessCode } from '../../../shared/stacks.js';
import { peek } from '../../../shared/values/peek.js';
import { listenedChannels } from '../../core/electronInternals.js';
import { handledChannels, handlerOf } from '../../core/ipc/invokeHandlers.js';
import type { Catalog } from '../channels/catalog.js';
import { RANK, rankOf } from './search.js';
import type { Seed } from './storeReader.js';

/** Most other events have listeners of Electron's or the harness's, which lead nowhere. */
const APPS_OWN_EVENTS = ['activate', 'window-all-closed', 'second-instance', 'close', 'resize'];
const NO_CODE_OF_THE_APP = /\.json$|^electron(?:\/|$)/;
/** The harness loads zod into every app. One of these is named like a store, and leads through all of that library. */
const ZODS_GLOBALS = '__zod_';

const mayBeTheApps = (listener: object): boolean => types.isProxy(listener) || !isOwnListener(listener);

export const mainSeed =
  (catalog: Catalog): Seed =>
  (search) => {
    const appPath = app.getAppPath();
    for (const [path, module] of Object.entries(createRequire(join(appPath, 'package.json')).cache)) {
      if (!isDependency(path, appPath) && !isHarnessCode(path) && !NO_CODE_OF_THE_APP.test(path))
        search.lookAt(module?.exports, parse(path).name, RANK.entryPoint);
    }
    for (const name of Object.keys(globalThis))
      if (!name.startsWith(ZODS_GLOBALS)) search.lookAt(peek(globalThis, name), name);

    const handlers = catalog
      .allReceivers()
      .flatMap((ipc) => [
        ...handledChannels(ipc).map((channel) => ({ channel, handler: handlerOf(ipc, channel) })),
        ...listenedChannels(ipc).map((channel) => ({ channel, handler: ipc.listeners(channel)[0] })),
      ]);
    for (const { channel, handler } of handlers) search.lookInto(handler, rankOf(channel, RANK.entryPoint));
    for (const emitter of [app, ...BaseWindow.getAllWindows()] as NodeJS.EventEmitter[])
      for (const name of APPS_OWN_EVENTS)
        search.lookInto(emitter.listeners(name).findLast(mayBeTheApps), RANK.entryPoint);
  };
