import { app, webContents, type Session, type WebContents } from 'electron';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { messageOf } from '../../ipc/envelope.js';

/** `session.preload.ts`, bundled. The build fills it in, since an app's bundler would lose a file of ours. */
declare const SESSION_PRELOAD_SOURCE: string;

/** Has every document that loads from now on run the harness's preload. */
export function registerPreload(warn: (line: string) => void): void {
  let path: string | undefined;
  let hasWarned = false;
  const registerIn = (session: Session): void => {
    try {
      // The system cleans its temporary folder, and an app may run for weeks.
      if (!path || !existsSync(path)) {
        const lost = path;
        path = writePreload();
        if (lost) stale.add(lost);
      }
      const scripts = session.getPreloadScripts();
      for (const { id, filePath } of scripts) if (stale.has(filePath)) session.unregisterPreloadScript(id);
      if (scripts.every(({ filePath }) => filePath !== path)) {
        session.registerPreloadScript({ type: 'frame', filePath: path });
      }
    } catch (error) {
      if (!hasWarned) warn(`Calls need a bridge, since the harness's preload failed: ${messageOf(error)}`);
      hasWarned = true;
    }
  };
  const stale = new Set<string>();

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

function writePreload(): string {
  const path = join(mkdtempSync(join(tmpdir(), 'electron-dev-harness-')), 'preload.cjs');
  writeFileSync(path, SESSION_PRELOAD_SOURCE);
  process.on('exit', () => rmSync(dirname(path), { recursive: true, force: true }));
  return path;
}
