import { app } from 'electron';
import { advice, mention } from '../../../shared/advice.js';
import { conflict } from '../../../shared/failure.js';
import { typeOf } from '../../core/pages/placement.js';
import type { Context } from '../../core/routing/route.js';
import { askEmbedded, UnloadVeto, unsavedWork } from './unloadVeto.js';

/** An app may hold a quit back to clean up, and then quit for good. */
const QUIT_PATIENCE_MS = 5000;

/** Settles only if the app stays: when it goes, the process ends first. */
export async function quitApp({ pages, deadline }: Context, force: boolean, route: string): Promise<never> {
  const forced = mention(route, { force: true });
  const open = pages.all();
  const embedded = open.filter(({ contents }) => typeOf(contents) !== 'window');
  const embeddedVeto = !force && (await askEmbedded(embedded, 'quit', deadline));
  if (embeddedVeto) throw unsavedWork(embeddedVeto, forced);

  const patience = deadline.within(QUIT_PATIENCE_MS);
  const vetoed = Promise.withResolvers<void>();
  const veto = new UnloadVeto(pages.all(), 'quit', force, vetoed.resolve);
  try {
    app.quit();
    await patience.wait(vetoed.promise);
  } finally {
    veto.stop();
  }
  if (veto.text) {
    // `app.quit()` closes all windows at once, and a veto saves only its own.
    const hasOthers = open.length - embedded.length > 1;
    const detail = hasOthers
      ? advice`${veto.text} Other windows may have closed: see ${mention('GET /dev/windows')}.`
      : veto.text;
    throw unsavedWork(detail, forced).with({ mayHaveRun: hasOthers });
  }
  throw conflict(
    'still-running',
    `The app was still running ${patience.ms} ms after app.quit(). Its own before-quit, close or will-quit listener has held the quit back.`,
    advice`It may yet quit: check ${mention('GET /health')}. If meta.dialogs shows a question, queue its answer with ${mention('POST /dev/dialogs')} and quit again. To skip its listeners, ${mention('POST /test/execute', { process: 'main' })} with {"js":"require('electron').app.exit()"}.`,
    { mayHaveRun: true },
  );
}
