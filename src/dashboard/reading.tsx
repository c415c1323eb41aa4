// What the views share that show the app as it was at one moment.
import type { VNode } from 'preact';
import { runOf, withQuery, type Query } from './api.js';
import { useRedraw, useRepeat, useRoute, type Loaded } from './hooks.js';
import { Check, type ViewProps } from './parts.js';

const LIVE_MS = 1000;
const OLD_AFTER_S = 5;
/** Longer than the harness's own deadline. */
const PATIENCE_MS = 12_000;

/** Not live at first, since each reading holds the app up for a moment. `refreshes` counts the presses of the button. */
export function useReading<Fields>(
  { app, window, options }: ViewProps,
  path: string,
  query: Query,
  refreshes: number,
): Loaded<Fields> & { isOutdated: boolean } {
  const inputs = [app.run, app.trouble?.reason, refreshes];
  const loaded = useRoute<Fields>(
    withQuery(path, { ...query, window }),
    options.live ? LIVE_MS : Infinity,
    inputs,
    PATIENCE_MS,
  );
  return { ...loaded, isOutdated: Boolean(loaded.reply && (loaded.failure || runOf(loaded.reply) !== app.run)) };
}

interface ReadingProps {
  view: ViewProps;
  reading: { readAt?: number; isOutdated: boolean };
  refresh(): void;
}

/** Says how old the reading is, and takes another. */
export function ReadingControls({
  view: { options, set },
  reading: { readAt, isOutdated },
  refresh,
}: ReadingProps): VNode {
  const [, redraw] = useRedraw();
  useRepeat(async () => redraw(), LIVE_MS, []);
  const seconds = Math.floor((Date.now() - (readAt ?? 0)) / 1000);
  const age = seconds < 2 ? 'just now' : seconds < 120 ? `${seconds} s ago` : `${Math.floor(seconds / 60)} min ago`;
  return (
    <>
      <button onClick={refresh}>Refresh</button>
      <Check label="Every second" value={options.live} set={(live) => set({ live })} />
      {readAt && (
        <span class={`age ${isOutdated || seconds >= OLD_AFTER_S ? 'warn' : 'muted'}`}>
          {isOutdated ? 'Out of date: read' : 'Read'} {age}
        </span>
      )}
    </>
  );
}
