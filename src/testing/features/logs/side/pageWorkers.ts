import type { Session } from 'electron';
import type { Level, LogBuffer } from '../../../../shared/logBuffer.js';
import { clip } from '../../../../shared/values/json.js';
import type { Page } from '../../../core/pages/page.js';
import type { SourcePlaces } from '../../../core/sourceMaps/sourcePlaces.js';
import { inSource, type PageLine } from '../pageLineInSource.js';

const LEVEL_BY_NUMBER: Level[] = ['debug', 'info', 'warn', 'error'];
const MAX_NAME_LENGTH = 60;

const watched = new WeakSet<Session>();

/** By the script that has logged, such as `web worker search.js`. */
export function workerName(kind: 'web worker' | 'service worker', url = ''): string {
  const file = /^(?:blob|data):/.test(url) ? '' : (url.split(/[?#]/, 1)[0]?.split('/').at(-1) ?? '');
  return `${kind} ${clip(file, MAX_NAME_LENGTH)}`.trim();
}

/** Chromium gives a worker's uncaught error as a message like any other. */
export const uncaughtKind = (level: string | undefined, text: string): { kind?: string } =>
  level === 'error' && text.startsWith('Uncaught ') ? { kind: 'uncaught' } : {};

/** A service worker belongs to a session, not to one of its pages. */
export function captureServiceWorkerLogs({ contents: { session } }: Page, logs: LogBuffer, places: SourcePlaces): void {
  if (watched.has(session)) return;
  watched.add(session);
  session.serviceWorkers.on('console-message', (_event, { message, level: number, sourceUrl, lineNumber }) => {
    const level = LEVEL_BY_NUMBER[number] ?? 'info';
    // With no document's scripts to fetch a map for, there is nothing to wait for.
    const line = inSource(places, { world: 'page' }, message, {
      url: sourceUrl,
      lineNumber: lineNumber - 1,
    }) as PageLine;
    const fields = { ...uncaughtKind(level, message), ...line.fields };
    logs.add({ level, source: 'worker', from: workerName('service worker', sourceUrl), msg: line.msg, fields });
  });
}
