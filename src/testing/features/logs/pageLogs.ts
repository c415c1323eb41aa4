import type { Protocol } from 'devtools-protocol';
import type { WebFrameMain } from 'electron';
import pLimit from 'p-limit';
import { messageOf } from '../../../ipc/envelope.js';
import type { Level } from '../../../shared/logBuffer.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import type { JsonObject } from '../../../shared/values/json.js';
import { ERR_ABORTED, type Page } from '../../core/pages/page.js';
import type { Origin, SourcePlaces } from '../../core/sourceMaps/sourcePlaces.js';
import type { AppLogs } from './appLogs.js';
import { Backlog } from './backlog.js';
import { DeepPreviews } from './deepPreview.js';
import { formatRemote } from './formatRemote.js';
import { LastWords } from './lastWords.js';
import { inSource, type PageLine, type V8Place } from './pageLineInSource.js';
import { uncaughtKind, workerName } from './side/pageWorkers.js';

const LEVEL_OF: Record<string, Level> = {
  verbose: 'debug',
  debug: 'debug',
  warning: 'warn',
  error: 'error',
  assert: 'error',
};
const SILENT_CALLS = new Set(['endGroup', 'clear']);
/** The session keeps each logged object alive in the page until it is released. */
const RELEASE_EVERY = 100;
const PRELOAD_WORLD = 'Electron Isolated Context';

type RemoteObject = Protocol.Runtime.RemoteObject;

/** Uses the DevTools protocol, because Electron's `console-message` turns every object into `[object Object]`. */
export function capturePageLogs(page: Page, logs: AppLogs, redactor: Redactor, places: SourcePlaces): void {
  const { id, contents, devtools } = page;
  const add = (level: Level, msg: string, fields: JsonObject, time?: number, from?: string): void =>
    logs.add({ level, source: from ? 'worker' : 'renderer', window: id, from, msg, fields, time });
  const ignoreClosedPage = (): void => {};

  // A session replays what the page has logged so far, when it opens and when Electron reconnects it.
  const newest = { Runtime: 0, Log: 0 };
  let alreadySeenUpTo = { ...newest };
  const expectReplay = (): void => void (alreadySeenUpTo = { ...newest });
  let count = 0;
  type Domain = keyof typeof newest;
  const addFromSession = (
    domain: Domain,
    time: number,
    level: string,
    msg: string,
    fields: JsonObject,
    from?: string,
  ): void => {
    if (time <= alreadySeenUpTo[domain]) return;
    newest[domain] = Math.max(newest[domain], time);
    add(LEVEL_OF[level] ?? 'info', msg, fields, time, from);
    if (++count % RELEASE_EVERY === 0) {
      devtools.send('Runtime.releaseObjectGroup', { objectGroup: 'console' }).catch(ignoreClosedPage);
    }
  };

  const lastWords = new LastWords(contents);
  // A line that waits for its previews, or for a source map, must not be overtaken.
  const queue = pLimit(1);
  const inOrder = (line: PageLine | Promise<PageLine>, log: (line: PageLine) => void): void => {
    if (line instanceof Promise || queue.activeCount > 0) logs.expect(queue(async () => log(await line)));
    else log(line);
  };
  const preloadContexts = new Set<number | undefined>();
  const originOf = (contextId?: number, isRoutine = false): Origin => ({
    ...places.originIn(page),
    world: preloadContexts.has(contextId) ? 'preload' : 'page',
    isRoutine,
  });
  const backlog = new Backlog((skipped) => logs.buffer.skip(skipped));
  const previews = new DeepPreviews(devtools);

  devtools.on('Runtime.executionContextCreated', ({ context }) => {
    if (context.name === PRELOAD_WORLD) preloadContexts.add(context.id);
  });
  devtools.on('Runtime.executionContextDestroyed', ({ executionContextId }) =>
    preloadContexts.delete(executionContextId),
  );
  devtools.on('Runtime.executionContextsCleared', () => {
    preloadContexts.clear();
    expectReplay();
  });
  devtools.on('documented', () => {
    expectReplay();
    devtools.send('Runtime.enable').catch(ignoreClosedPage);
    // By default a session makes each `new Error` and console call capture 200 frames. Only the top one is used.
    devtools.send('Runtime.setMaxCallStackSizeToCapture', { size: 1 }).catch(ignoreClosedPage);
    devtools.send('Log.enable').catch(ignoreClosedPage);
  });
  devtools.on('Runtime.consoleAPICalled', ({ type, args, timestamp, stackTrace, executionContextId }) => {
    if (timestamp <= alreadySeenUpTo.Runtime) return;
    lastWords.heardBySession(lineOf(stackTrace?.callFrames[0]));
    if (SILENT_CALLS.has(type)) return;
    const origin = originOf(executionContextId, LEVEL_OF[type] !== 'error');
    const format = (shown: RemoteObject[]): PageLine | Promise<PageLine> =>
      inSource(places, origin, formatRemote(shown, redactor), stackTrace?.callFrames[0]);
    const add = (): void =>
      inOrder(previews.complete(args)?.then(format) ?? format(args), ({ msg, fields }) =>
        addFromSession('Runtime', timestamp, type, msg, fields),
      );
    backlog.push({ add, isError: LEVEL_OF[type] === 'error' });
  });
  devtools.on('Runtime.exceptionThrown', ({ timestamp, exceptionDetails }) => {
    const { text, exception } = exceptionDetails;
    if (timestamp > alreadySeenUpTo.Runtime) lastWords.heardBySession(lineOf(exceptionDetails));
    const origin = originOf(exceptionDetails.executionContextId);
    const add = (): void => {
      const format = (shown: RemoteObject[]): PageLine | Promise<PageLine> =>
        inSource(places, origin, `${text} ${formatRemote(shown, redactor)}`.trimEnd(), exceptionDetails);
      const thrown = exception ? [exception] : [];
      inOrder(previews.complete(thrown)?.then(format) ?? format(thrown), ({ msg, fields }) =>
        addFromSession('Runtime', timestamp, 'error', msg, { kind: 'uncaught', ...fields }),
      );
    };
    backlog.push({ add, isError: true });
  });
  // Chromium's own remarks, such as failed requests and CSP violations, and the consoles of workers.
  devtools.on('Log.entryAdded', ({ entry }) => {
    if (entry.timestamp > alreadySeenUpTo.Log && entry.source !== 'network') lastWords.heardBySession(lineOf(entry));
    const top = entry.stackTrace?.callFrames[0];
    const place: V8Place = top && top.url === entry.url ? top : entry;
    const from = entry.source === 'worker' ? workerName('web worker', entry.url) : undefined;
    const kind = from ? uncaughtKind(entry.level, entry.text) : { kind: entry.source };
    inOrder(inSource(places, originOf(undefined, true), entry.text, place), ({ msg, fields }) =>
      addFromSession('Log', entry.timestamp, entry.level, msg, { ...kind, ...fields }, from),
    );
  });

  contents.on('console-message', ({ frame, level, message, sourceId, lineNumber }) => {
    // The document that it came from may be gone, and with it all that tells whether a map fits.
    const log = (): void =>
      inOrder(
        inSource(places, { world: 'page' }, message, { url: sourceId, lineNumber: lineNumber - 1 }),
        ({ msg, fields }) => add(LEVEL_OF[level] ?? 'info', msg, fields),
      );
    if (frame && !contents.isDestroyed() && isOutsideSession(frame, contents.mainFrame)) log();
    else lastWords.heardByElectron(lineNumber, log);
  });
  contents.on('preload-error', (_event, path, error) => {
    const stack = places.inText(String(error?.stack ?? messageOf(error)), {
      ...places.originIn(page),
      world: 'preload',
    });
    add('error', `The preload ${path} failed: ${stack}`, { kind: 'preload-error' });
  });
  contents.on('did-fail-load', (_event, code, description, url) => {
    if (code !== ERR_ABORTED) add('error', `Failed to load ${url}: ${description}`, { kind: 'load-failed' });
  });
  contents.on('render-process-gone', (_event, { reason, exitCode }) => {
    add('error', `The renderer is gone (${reason}, exit code ${exitCode}).`, { kind: 'crash' });
  });
}

/** One in another process, or a document that the page has left for one. After a crash the main frame is `detached` too. */
const isOutsideSession = (frame: WebFrameMain, mainFrame: WebFrameMain): boolean =>
  frame !== mainFrame && !frame.isDestroyed() && (frame.detached || frame.processId !== mainFrame.processId);

/** From 1, or 0 for none, as Electron counts. */
const lineOf = (place?: { lineNumber?: number }): number => (place?.lineNumber ?? -1) + 1;
