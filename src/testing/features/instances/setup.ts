// Two checkouts of one app have the same name, and so the same userData and the same single-instance lock.
import { app } from 'electron';
import type { ExitCause } from '../../../shared/gateway/protocol.js';
import { orUndefined } from '../../../shared/orUndefined.js';
import { tryHook } from '../../core/degradation.js';
import { defineFeature, type Core } from '../../core/feature.js';
import { watchCalls } from '../../core/listeners.js';
import { isolate, ISOLATION } from './isolate.js';
import { claimUserData, lockHolder, thisApp, type Claim } from './userDataClaims.js';

const ISOLATE = 'npx electron-dev-harness run --isolate -- COMMAND';

export const instancesFeature = defineFeature({ setup });

function setup({ settings, gateway, warn }: Core): void {
  settings.on('given', (given) => given.isolate && tryHook(ISOLATION, isolate));

  let wasRefusedLock = false;
  const checkUserData = (): void => {
    if (wasRefusedLock) return;
    const self = thisApp();
    // One in the same folder is most often the last start, which a watcher is ending. Nor would --isolate part the two.
    const other = claimUserData(self).find(({ appPath }) => appPath !== self.appPath);
    if (other) warn(sharedUserData(other));
  };
  // Reading the path before Electron has would fix it, and a later `app.setName` would no longer change it.
  const checkWhenReady = (): void => void app.whenReady().then(() => setImmediate(() => orUndefined(checkUserData)));
  checkWhenReady();

  const afterLockRequest = (hasLock: boolean): void => {
    wasRefusedLock = !hasLock;
    const self = thisApp();
    if (hasLock) return void claimUserData(self);
    const cause = refusedLock(self);
    warn(`${cause.detail} ${cause.recovery}`);
    gateway.send({ kind: 'mayExit', ...cause });
  };
  // These only lead to warnings, which are not worth an error in the app.
  orUndefined(() => {
    watchCalls(app, 'setPath', { after: (_app, [name]) => name === 'userData' && checkWhenReady() });
    watchCalls(app, 'requestSingleInstanceLock', {
      after: (_app, _args, hasLock) => orUndefined(() => afterLockRequest(hasLock === true)),
    });
  });
}

const describe = ({ name, appPath, pid }: Claim): string => `${JSON.stringify(name)} in ${appPath} (pid ${pid})`;

const sharedUserData = (other: Claim): string =>
  `This app shares its userData, ${other.userData}, with ${describe(other)}. They can overwrite each other's settings and lock each other's storage. To give it its own, start it with: ${ISOLATE}`;

function refusedLock(self: Claim): ExitCause {
  const { pid, claim } = lockHolder(self.userData);
  const holder = claim ? describe(claim) : `another process${pid ? ` (pid ${pid})` : ''}`;
  const recovery =
    claim?.appPath === self.appPath
      ? 'End that one first. --isolate only keeps apart apps in different folders.'
      : `End that one, or give this one its own userData and lock with: ${ISOLATE}`;
  const detail = `app.requestSingleInstanceLock() returned false, on which most apps quit: ${holder} holds the lock on ${self.userData}.`;
  return { detail, recovery };
}
