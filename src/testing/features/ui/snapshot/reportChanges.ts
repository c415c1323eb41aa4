// Writes the difference between two readings, in as many lines as there is room for.
import { z } from 'zod';
import type { FailureReply } from '../../../../shared/failure.js';
import type { Redactor } from '../../../../shared/secrets/redactor.js';
import { unlessEmpty } from '../../../../shared/values/json.js';
import type { Scene } from '../scene/scene.js';
import { refs } from '../targets/refs.js';
import { compareLines } from './compareLines.js';
import { lineOf, valueShown } from './line.js';
import type { Item } from './readItems.js';

const MAX_BYTES = 1400;
/** What is new says more than what has gone. */
const BYTES_KEPT_FOR_REMOVED = 400;
const BYTES_FOR_MOVES = 250;
const MAX_TEXT_LENGTH = 200;
const MAX_LABEL_LENGTH = 60;

export const uiChanges = z.object({
  added: z.string().array(),
  removed: z.string().array(),
  moved: z.string().array().optional(),
});

export interface UiReport {
  ui?: z.output<typeof uiChanges>;
  omitted: number;
  error?: FailureReply;
}

export interface Reading {
  scene: Scene;
  items: Item[];
}

const isFocused = ({ states }: Item): boolean => states.includes('focused');

/** The focus moves with nearly every action, and is no change to the line that it leaves. */
const unfocused = (item: Item): Item => ({ ...item, states: item.states.filter((state) => state !== 'focused') });

const wordsOf = (item: Item): string =>
  JSON.stringify([item.role, item.name, valueShown(item), unfocused(item).states]);

interface MovedRun {
  first: Item;
  next: Item | undefined;
}

/** A row has several lines, of which the first tells it from the others best. */
function movedRuns(items: Item[], moved: Set<Item>): MovedRun[] {
  const runs: MovedRun[] = [];
  for (const [index, item] of items.entries()) {
    if (!moved.has(item)) continue;
    if (!moved.has(items[index - 1] as Item)) runs.push({ first: item, next: undefined });
    (runs.at(-1) as MovedRun).next = items[index + 1];
  }
  return runs;
}

/** That an action's own target has taken the focus is no news. */
export function reportChanges(
  before: Reading,
  after: Reading,
  target: number | undefined,
  redactor: Redactor,
): UiReport {
  const { added, removed, renewed, moved } = compareLines(
    before.items,
    after.items,
    wordsOf,
    ({ source }) => source?.id,
  );
  const hadFocus = new Set(before.items.filter(isFocused).map(({ source }) => source?.id));
  const isNews = (item: Item): boolean =>
    added.has(item) || (isFocused(item) && item.source?.id !== target && !hadFocus.has(item.source?.id));
  const shown = [
    ...after.items.filter(isNews),
    ...after.items.filter((item) => item.isOperable && renewed.has(item) && !isNews(item)),
  ];

  let left = MAX_BYTES;
  const take = <Each>(items: Each[], spared: number, write: (item: Each) => string): string[] => {
    const lines: string[] = [];
    for (const item of items) {
      const line = write(item);
      const bytes = Buffer.byteLength(JSON.stringify(line)) + 1;
      if (bytes > left - spared) break;
      left -= bytes;
      lines.push(line);
    }
    return lines;
  };
  const refOf = ({ source, isOperable }: Item): string | undefined =>
    source && isOperable ? refs.of(after.scene, source) : undefined;
  const label = (item: Item): string => lineOf({ ...item, states: [] }, undefined, MAX_LABEL_LENGTH, redactor);
  const places = movedRuns(after.items, moved);
  const whereTo = ({ first, next }: MovedRun): string =>
    `${label(first)} is now ${next ? `before ${label(next)}` : 'last'}`;
  const ui = {
    moved: unlessEmpty(take(places, MAX_BYTES - BYTES_FOR_MOVES, whereTo)),
    added: take(shown, removed.size > 0 ? BYTES_KEPT_FOR_REMOVED : 0, (item) =>
      lineOf(item, refOf(item), MAX_TEXT_LENGTH, redactor),
    ),
    removed: take(
      before.items.filter((item) => removed.has(item)),
      0,
      (item) => lineOf(unfocused(item), undefined, MAX_TEXT_LENGTH, redactor),
    ),
  };
  const count = shown.length + removed.size;
  return { ui: count > 0 ? ui : undefined, omitted: count - ui.added.length - ui.removed.length };
}
