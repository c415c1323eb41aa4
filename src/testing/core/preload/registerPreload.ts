import { app, type Session, type WebContents } from 'electron';
import { messageOf } from '../../../ipc/envelope.js';
import { HOOKS, markDegraded, tryHook } from '../degradation.js';
import { forEachContents } from '../listeners.js';
import { isOwnPreload, preloadFile } from './preloadFile.js';

/** Electron keeps a preload's compiled code on disk under its id, so a new id at each start would add a file. */
const PRELOAD_ID = 'electron-dev-harness';

/** Has every document that loads from now on run the harness's preload. */
export function registerPreload(): void {
  const file = preloadFile();
  const registerIn = (session: Session): void =>
    tryHook(HOOKS.preload, () => {
      const path = file.ensure();
      const scripts = session.getPreloadScripts();
      for (const { id, filePath } of scripts) if (file.lost.has(filePath)) session.unregisterPreloadScript(id);
      if (path && scripts.every(({ filePath }) => filePath !== path)) {
        session.registerPreloadScript({ id: PRELOAD_ID, type: 'frame', filePath: path });
      }
    });

  const follow = (contents: WebContents): void => {
    registerIn(contents.session);
    contents.on(
      'preload-error',
      (_event, path, error) => isOwnPreload(path) && markDegraded(HOOKS.preload, messageOf(error)),
    );
    // The app may replace a session's preloads at any time, with `setPreloads`.
    contents.on('did-start-navigation', ({ isMainFrame, isSameDocument }) => {
      if (isMainFrame && !isSameDocument) registerIn(contents.session);
    });
  };
  // The earliest moment, so that it runs before the app's own session preloads.
  app.on('session-created', registerIn);
  forEachContents(follow);
}
