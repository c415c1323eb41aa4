// Runs in an isolated world of each frame, where the page's own globals and patches cannot reach it.
import { findAnomalies, isInPlay } from '../anomalies/scan.page.js';
import { readItems } from '../snapshot/readItems.page.js';
import { aim, aimThrough, boxThrough, gridOf, spotAt } from './aim.page.js';
import { toggleIn } from './controls.page.js';
import * as editors from './editors.page.js';
import * as fields from './fields.page.js';
import * as gestures from './gesture.page.js';
import * as identity from './identity.page.js';
import { elementWithId, idOf, isLive, numberFrom, ownElement } from './ids.page.js';
import { nameNodes, noteListening } from './listeners.page.js';
import { INSPECTOR_KEY, type Packed } from './protocol.js';
import * as scrolling from './scrolling.page.js';
import { isInMotion, seenAmong } from './seen.page.js';
import { describe, query, selectorOf } from './selectors.page.js';
import { settle, settleHover } from './settle.page.js';
import { showsText, withText } from './text.page.js';
import { countNodes, frameHolders, holdsFrame, isInside, openShadowRoots, webviews } from './tree.page.js';
import * as view from './view.page.js';

const guarded =
  <Args extends unknown[]>(change: (...args: Args) => void) =>
  (...args: Args): void =>
    void (gestures.mayChange() && change(...args));

const inspector = {
  ...editors,
  ...fields,
  ...gestures,
  ...identity,
  ...scrolling,
  ...view,
  ...{ aim, aimThrough, boxThrough, gridOf, spotAt, toggleIn, describe, query, selectorOf, showsText, withText },
  ...{ findAnomalies, isInPlay, readItems, isInMotion, seenAmong, settle, settleHover },
  ...{ isLive, ownElement, nameNodes, noteListening },
  ...{ countNodes, frameHolders, holdsFrame, isInside, openShadowRoots, webviews },
  paste: guarded(editors.paste),
  setValue: guarded(fields.setValue),
  setSelection: guarded(fields.setSelection),
};

export type Inspector = typeof inspector;

/** Undefined if an element among the arguments is no more. */
async function answer(method: keyof Inspector, json: string, ...nodes: unknown[]): Promise<string | undefined> {
  const packed = JSON.parse(json) as Packed[];
  if (packed.some(({ element }) => element && !elementWithId(element))) return undefined;
  const args = packed.map(({ value, element, elements }) =>
    element ? elementWithId(element) : (elements?.flatMap((id) => elementWithId(id) ?? []) ?? value),
  );
  return JSON.stringify(pack(await (inspector[method] as (...args: unknown[]) => unknown)(...args, ...nodes)));
}

function pack(value: unknown): Packed {
  if (value instanceof Element) return { element: idOf(value) };
  return Array.isArray(value) && value[0] instanceof Element ? { elements: value.map(idOf) } : { value };
}

Reflect.set(globalThis, Symbol.for(INSPECTOR_KEY), { answer, elementWithId, numberFrom });
