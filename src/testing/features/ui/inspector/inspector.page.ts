// Runs in an isolated world of each frame, where the page's own globals and patches cannot reach it.
import { findAnomalies, isInPlay } from '../anomalies/scan.page.js';
import { aim, aimThrough, boxThrough } from './aim.page.js';
import { toggleIn } from './controls.page.js';
import * as fields from './fields.page.js';
import * as gestures from './gesture.page.js';
import * as identity from './identity.page.js';
import { INSPECTOR_KEY } from './key.js';
import * as scrolling from './scrolling.page.js';
import * as seen from './seen.page.js';
import { describe, query, selectorOf } from './selectors.page.js';
import { holdsFrame, isInside, openShadowRoot, ownDocument, parentOf } from './tree.page.js';
import * as view from './view.page.js';

/** The element of a node that is still in this document. A piece of text stands for the element around it. */
function live(node: Node): Element[] {
  const element = node instanceof Element ? node : parentOf(node);
  return element && node.isConnected && node.ownerDocument === document ? [element] : [];
}

const guarded =
  <Args extends unknown[]>(change: (...args: Args) => void) =>
  (...args: Args): void =>
    void (gestures.mayChange() && change(...args));

const inspector = {
  ...fields,
  ...gestures,
  ...identity,
  ...scrolling,
  ...seen,
  ...view,
  aim,
  aimThrough,
  boxThrough,
  describe,
  findAnomalies,
  isInPlay,
  live,
  query,
  selectorOf,
  toggleIn,
  holdsFrame,
  isInside,
  openShadowRoot,
  ownDocument,
  setValue: guarded(fields.setValue),
  setSelection: guarded(fields.setSelection),
};

export type Inspector = typeof inspector;

Reflect.set(globalThis, Symbol.for(INSPECTOR_KEY), inspector);
