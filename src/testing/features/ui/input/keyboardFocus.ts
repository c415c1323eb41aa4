// Which page of a window gets the keys that name no target. Chromium knows that only while the window has the focus.
import type { WebContents } from 'electron';
import type { Page } from '../../../core/pages/page.js';
import type { Frame } from '../scene/frame.js';
import type { Scene } from '../scene/scene.js';

/** Counts up, so that the later of two can be told. */
let turn = 0;
const lastTurns = new WeakMap<WebContents, number>();

/** An action has moved the focus there. The app or a person may move it on. */
export function noteKeyboard({ contents }: Page): void {
  lastTurns.set(contents, ++turn);
}

function follow({ contents }: Page): number {
  if (!lastTurns.has(contents)) {
    lastTurns.set(contents, Number(contents.isFocused()) / 2);
    contents.on('focus', () => lastTurns.set(contents, ++turn));
  }
  return lastTurns.get(contents) as number;
}

export function topWithKeyboard({ tops, main }: Scene): Frame {
  const turns = tops.map(({ page }) => follow(page));
  return tops[turns.indexOf(Math.max(...turns))] ?? main;
}
