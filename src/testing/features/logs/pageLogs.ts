import type { Protocol } from 'devtools-protocol';
import type { WebFrameMain } from 'electron';
import pLimit from 'p-limit';
import { messageOf } from '../../../ipc/envelope.js';
import { Deadline } from '../../../shared/deadline.js';
import type { Level, LogBuffer } from '../../../shared/logBuffer.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import { clip, type JsonObject } from '../../../shared/values/json.js';
import type { DevtoolsSession } from '../../core/pages/devtoolsSession.js';
import { ERR_ABORTED, type Page } from '../../core/pages/page.js';
import { Backlog } from './backlog.js';
import { formatRemote } from './formatRemote.js';
import { LastWords } from './lastWords.js';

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
const MAX_LOCATION_LENGTH = 200;
const PREVIEW_PATIENCE_MS = 1000;

type RemoteObject = Protocol.Runtime.RemoteObject;

/** Uses the DevTools protocol, because Electron's `console-message` turns every object into `[object Object]`. */
export function capturePageLogs({ id, contents, devtools }: Page, logs: LogBuffer, redactor: Redactor): void {
  const add = (level: Level, msg: string, fields: JsonObject, time?: number): void =>
    logs.add({ level, source: 'renderer', window: id, msg, fields, time });
  const ignoreClosedPage = (): void => {};

  // A session replays what the page has logged so far, when it opens and when Electron reconnects it.
  const newest = { Runtime: 0, Log: 0 };
  let alreadySeenUpTo = { ...newest };
  const expectReplay = (): void => void (alreadySeenUpTo = { ...newest });
  let count = 0;
  type Domain = keyof typeof newest;
  const addFromSession = (domain: Domain, time: number, level: string, msg: string, fields: JsonObject): void => {
    if (time <= alreadySeenUpTo[domain]) return;
    newest[domain] = Math.max(newest[domain], time);
    add(LEVEL_OF[level] ?? 'info', msg, fields, time);
    if (++count % RELEASE_EVERY === 0) {
      devtools.send('Runtime.releaseObjectGroup', { objectGroup: 'console' }).catch(ignoreClosedPage);
    }
  };

  const lastWords = new LastWords(contents);
  // A line that waits for its previews must not be overtaken.
  const queue = pLimit(1);
  const inOrder = (step: () => void): unknown => (queue.activeCount > 0 ? queue(step) : step());
  const backlog = new Backlog((skipped) => logs.buffer.skip(skipped));

  devtools.on('Runtime.executionContextsCleared', expectReplay);
  devtools.on('documented', () => {
    expectReplay();
    devtools.send('Runtime.enable').catch(ignoreClosedPage);
    // By default a session makes each `new Error` and console call capture 200 frames. Only the top one is used.
    devtools.send('Runtime.setMaxCallStackSizeToCapture', { size: 1 }).catch(ignoreClosedPage);
    devtools.send('Log.enable').catch(ignoreClosedPage);
  });
  devtools.on('Runtime.consoleAPICalled', ({ type, args, timestamp, stackTrace }) => {
    if (timestamp <= alreadySeenUpTo.Runtime) return;
    lastWords.heardBySession(lineOf(stackTrace?.callFrames[0]));
    if (SILENT_CALLS.has(type)) return;
    const log = (shown: RemoteObject[]): void =>
      addFromSession('Runtime', timestamp, type, formatRemote(shown, redactor), locationOf(stackTrace?.callFrames[0]));
    const add = (): void => {
      if (!args.some(lacksPreview)) return void inOrder(() => log(args));
      const previews = new Deadline(PREVIEW_PATIENCE_MS).race(
        Promise.all(args.map((arg) => withPreview(devtools, arg))),
        () => args,
      );
      void queue(async () => log(await previews));
    };
    backlog.push({ add, isError: LEVEL_OF[type] === 'error' });
  });
  devtools.on('Runtime.exceptionThrown', ({ timestamp, exceptionDetails }) => {
    const { text, exception } = exceptionDetails;
    if (timestamp > alreadySeenUpTo.Runtime) lastWords.heardBySession(lineOf(exceptionDetails));
    const log = (): void => {
      const msg = exception ? `${text} ${formatRemote([exception], redactor)}` : text;
      addFromSession('Runtime', timestamp, 'error', msg, { kind: 'uncaught', ...locationOf(exceptionDetails) });
    };
    backlog.push({ add: () => inOrder(log), isError: true });
  });
  // Chromium's own remarks, such as failed requests and CSP violations, and the consoles of workers.
  devtools.on('Log.entryAdded', ({ entry }) => {
    if (entry.timestamp > alreadySeenUpTo.Log && entry.source !== 'network') lastWords.heardBySession(lineOf(entry));
    addFromSession('Log', entry.timestamp, entry.level, entry.text, { kind: entry.source, ...locationOf(entry) });
  });

  contents.on('console-message', ({ frame, level, message, sourceId, lineNumber }) => {
    const log = (): void =>
      add(LEVEL_OF[level] ?? 'info', message, locationOf({ url: sourceId, lineNumber: lineNumber - 1 }));
    if (frame && !contents.isDestroyed() && isOutsideSession(frame, contents.mainFrame)) log();
    else lastWords.heardByElectron(lineNumber, log);
  });
  contents.on('preload-error', (_event, path, error) => {
    add('error', `The preload ${path} failed: ${error?.stack ?? messageOf(error)}`, { kind: 'preload-error' });
  });
  contents.on('did-fail-load', (_event, code, description, url) => {
    if (code !== ERR_ABORTED) add('error', `Failed to load ${url}: ${description}`, { kind: 'load-failed' });
  });
  contents.on('render-process-gone', (_event, { reason, exitCode }) => {
    add('error', `The renderer is gone (${reason}, exit code ${exitCode}).`, { kind: 'crash' });
  });
}

/** What a page logged before the session was listening is replayed without previews. */
const lacksPreview = ({ type, objectId, preview }: RemoteObject): boolean =>
  type === 'object' && Boolean(objectId) && !preview;

async function withPreview({ send }: DevtoolsSession, arg: RemoteObject): Promise<RemoteObject> {
  if (!lacksPreview(arg)) return arg;
  const self = { objectId: arg.objectId, functionDeclaration: 'function () { return this; }', generatePreview: true };
  return send('Runtime.callFunctionOn', self).then(
    ({ result }) => result,
    () => arg,
  );
}

/** One in another process, or a document that the page has left for one. After a crash the main frame is `detached` too. */
const isOutsideSession = (frame: WebFrameMain, mainFrame: WebFrameMain): boolean =>
  frame !== mainFrame && !frame.isDestroyed() && (frame.detached || frame.processId !== mainFrame.processId);

/** From 1, or 0 for none, as Electron counts. */
const lineOf = (place?: { lineNumber?: number }): number => (place?.lineNumber ?? -1) + 1;

function locationOf(place: Partial<Pick<Protocol.Runtime.CallFrame, 'url' | 'lineNumber'>> = {}): JsonObject {
  if (!place.url) return {};
  const line = place.lineNumber === undefined ? '' : `:${place.lineNumber + 1}`;
  return { at: clip(place.url, MAX_LOCATION_LENGTH) + line };
}
