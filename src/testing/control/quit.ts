import { app } from 'electron';
import type { Deadline } from '../deadline.js';
import { Failure } from '../failure.js';
import type { Pages } from '../pages/pages.js';
import { UnloadVeto } from './unloadVeto.js';

/** An app may hold a quit back to clean up, and then quit for good. */
const QUIT_PATIENCE_MS = 5000;

/** Settles only if the app stays: when it goes, the process ends first. */
export async function quitApp(pages: Pages, deadline: Deadline, force: boolean): Promise<never> {
  const patience = deadline.within(QUIT_PATIENCE_MS);
  const vetoed = Promise.withResolvers<void>();
  const veto = new UnloadVeto(pages.all(), force, vetoed.resolve);
  try {
    app.quit();
    await patience.race(vetoed.promise, () => {});
    veto.throwIfVetoed('quit');
  } finally {
    veto.stop();
  }
  throw new Failure({
    code: 'CONFLICT',
    reason: 'still-running',
    detail: `The app was still running ${patience.ms} ms after app.quit(). Its own before-quit, close or will-quit listener has held the quit back.`,
    recovery: `It may yet quit: check GET /health. To skip its listeners, POST /test/execute?process=main with {"js":"require('electron').app.exit()"}.`,
    mayHaveRun: true,
  });
}
