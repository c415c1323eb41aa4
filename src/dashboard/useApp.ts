import { useState } from 'preact/hooks';
import { FROZEN_AFTER_MS, runOf, WINDOWS, withQuery, type Failure } from './api.js';
import { useAction, useRedraw, useRoute, type Action } from './hooks.js';
import type { Health, WindowEntry } from './replies.js';

const HEARTBEAT_MS = 1000;

/** What the heartbeat knows. */
export interface App {
  /** Undefined until the first reply or failure. */
  name?: string;
  /** Changes when the app restarts. */
  run?: string;
  /** When each start that this page has seen began, in epoch milliseconds. */
  starts: number[];
  windows: WindowEntry[];
  /** Empty while there is no app. */
  health: Health;
  /** Why the chosen window cannot take calls. */
  trouble?: Failure;
  /** Restarts the app, or reloads a page. */
  control: Action<object>;
  refresh(): void;
}

export function useApp(window: string | undefined): App {
  const [refreshes, refresh] = useRedraw();
  const [seen] = useState<{ name?: string; run?: string; starts: number[] }>({ starts: [] });
  const pages = useRoute<{ data?: WindowEntry[] }>(WINDOWS, HEARTBEAT_MS, [refreshes], FROZEN_AFTER_MS);
  // A page is known to be busy only once something has asked it.
  const path = withQuery('/health', { window, wait: HEARTBEAT_MS });
  const check = useRoute<{ data: Health }>(path, HEARTBEAT_MS, [refreshes], FROZEN_AFTER_MS);
  const health: Health = (check.failure ?? check.reply)?.data ?? {};

  const last = pages.failure ?? pages.reply;
  if (last && pages.failure?.reason !== 'other-app') {
    const name = last.headers?.get('X-Harness-App');
    seen.name = name ? decodeURIComponent(name) : (seen.name ?? 'electron-dev-harness');
    seen.run = runOf(last) ?? seen.run;
  }
  const start = Date.parse(health.startedAt ?? '');
  if (start && !seen.starts.includes(start)) seen.starts.push(start);

  const trouble = pages.failure ?? check.failure;
  return { ...seen, windows: pages.reply?.data ?? [], health, trouble, control: useAction(refresh), refresh };
}
