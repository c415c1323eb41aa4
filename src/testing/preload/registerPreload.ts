import { app, webContents, type Session, type WebContents } from 'electron';
import { messageOf } from '../../ipc/envelope.js';
import { PreloadFile } from './preloadFile.js';

/** Has every document that loads from now on run the harness's preload. */
export function registerPreload(warn: (line: string) => void): void {
  const file = new PreloadFile();
  let hasWarned = false;
  const registerIn = (session: Session): void => {
    try {
      const path = file.ensure();
      const scripts = session.getPreloadScripts();
      for (const { id, filePath } of scripts) if (file.lost.has(filePath)) session.unregisterPreloadScript(id);
      if (path && scripts.every(({ filePath }) => filePath !== path)) {
        session.registerPreloadScript({ type: 'frame', filePath: path });
      }
    } catch (error) {
      if (!hasWarned) warn(`Calls need a bridge, since the harness's preload failed: ${messageOf(error)}`);
      hasWarned = true;
    }
  };

  const follow = (contents: WebContents): void => {
    registerIn(contents.session);
    // The app may replace a session's preloads at any time, with `setPreloads`.
    contents.on('did-start-navigation', ({ isMainFrame, isSameDocument }) => {
      if (isMainFrame && !isSameDocument) registerIn(contents.session);
    });
  };
  // The earliest moment, so that it runs before the app's own session preloads.
  app.on('session-created', registerIn);
  app.on('web-contents-created', (_event, contents) => follow(contents));
  for (const contents of webContents.getAllWebContents()) follow(contents);
}
