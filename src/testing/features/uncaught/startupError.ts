import { app } from 'electron';
import { advice, mention, WAIT } from '../../../shared/advice.js';
import { now } from '../../../shared/clock.js';
import { notReady, type Obstacle } from '../../../shared/failure.js';
import { isAtLeast, type StoredLog } from '../../../shared/logBuffer.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import { errorWithPlace } from '../../../shared/stacks.js';
import { describeThrown } from '../../../shared/thrownError.js';
import type { JsonObject } from '../../../shared/values/json.js';
import { shrinkValues } from '../../../shared/values/shrink.js';
import type { Page } from '../../core/pages/page.js';
import type { Pages } from '../../core/pages/pages.js';
import type { SourcePlaces } from '../../core/sourceMaps/sourcePlaces.js';
import { masked, type ErrorNote } from './errorTally.js';
import type { MainError } from './mainErrors.js';

// No event says that a window will never come. These count from the error, or from `ready` if that is later.
/** Only what the main file had set going before it threw can still open one. */
const PATIENCE_AFTER_LOAD_ERROR_MS = 1000;
/** The error may have come from work on the side, such as a check for updates. */
const PATIENCE_MS = 4000;
const MAX_ERROR_BYTES = 4000;

/** Explains a missing window by what main threw before it had loaded any page. */
export class StartupError {
  private hasHadPage = false;
  /** The newest error with a stack that the app has caught and logged. */
  private logged?: string;
  private cause?: { note: ErrorNote; error: JsonObject; isLoadError: boolean; finalAt: number };

  constructor(
    pages: Pages,
    private readonly places: SourcePlaces,
    private readonly redactor: Redactor,
  ) {
    pages.on('added', (page) => this.watch(page));
    pages.noWindowExplainers.push(() => this.explain());
  }

  /** Later errors tend to follow from the first, so that one is kept, unless the main file itself then fails. */
  consider({ thrown, isLoadError }: MainError, note: ErrorNote): void {
    if (this.hasHadPage || (this.cause && !isLoadError)) return;
    const fields: JsonObject = { ...describeThrown(thrown) };
    if (typeof fields.stack === 'string') fields.stack = this.places.inText(fields.stack);
    const error = shrinkValues(fields, MAX_ERROR_BYTES);
    const cause = (this.cause = { note, error, isLoadError, finalAt: Infinity });
    const patience = isLoadError ? PATIENCE_AFTER_LOAD_ERROR_MS : PATIENCE_MS;
    void app.whenReady().then(() => (cause.finalAt = now() + patience));
  }

  /** Start-up code often ends in `.catch(console.error)`. */
  considerLogged({ source, level, json }: StoredLog): void {
    if (this.hasHadPage || source !== 'main' || !isAtLeast(level, 'error')) return;
    this.logged = errorWithPlace((JSON.parse(json) as { msg: string }).msg) ?? this.logged;
  }

  /** A window that never got its page does not count, nor does a blank helper. */
  private watch({ contents }: Page): void {
    if (this.hasHadPage) return;
    const noteUrl = (url: string): void => void (this.hasHadPage ||= url !== '' && url !== 'about:blank');
    noteUrl(contents.getURL());
    contents.on('did-start-navigation', ({ url }) => noteUrl(url));
  }

  private explain(): Obstacle | undefined {
    if (this.hasHadPage) return undefined;
    if (!this.cause) return this.logged === undefined ? undefined : afterLoggedError(this.redactor.text(this.logged));
    const { note, error, isLoadError, finalAt } = this.cause;
    const { message, at } = masked(note, this.redactor);
    const orWait = advice` If the app opens a window in spite of it, ask again with ${mention('GET /health')}.`;
    const failure = notReady(
      'startup-error',
      `The main process threw${at ? ` at ${at}` : ''} before it had a window: ${message}`,
      advice`Fix the error in data.error, and start the app again. ${mention('GET /dev/logs')} shows what came before.${isLoadError ? '' : orWait}`,
      { data: { error: this.redactor.json(error) } },
    );
    return { failure, isFinal: now() >= finalAt };
  }
}

/** The app may well go on in spite of it. */
const afterLoggedError = (logged: string): Obstacle => ({
  failure: notReady(
    'no-window',
    `The app has opened no window since it started, and has logged this: ${logged}`,
    advice`If that has ended its start-up, fix it. Otherwise open a window, or wait for one with ${WAIT}.`,
  ),
  isFinal: false,
});
