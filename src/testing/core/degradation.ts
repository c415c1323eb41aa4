// The hooks into Electron that did not take in this process, by what is lost with each.
import { EventEmitter } from 'node:events';
import { messageOf } from '../../ipc/envelope.js';
import { Failure } from '../../shared/failure.js';

const BY_PRELOAD = 'Call through the preload with POST /bridge/call/PATH.';
const START_FIRST = 'Start the app with: npx electron-dev-harness run -- COMMAND';

/** What goes without each hook, and what a caller can do instead. */
const FEATURES = {
  invokes: { lost: 'The harness cannot see invokes reach their handlers.', instead: BY_PRELOAD },
  'earlier-handlers': {
    lost: 'Invoke handlers from before the harness started cannot be seen.',
    instead: START_FIRST,
  },
  'unhandled-invokes': {
    lost: 'Invokes that nothing handles cannot be seen.',
    instead: 'Look for them with GET /dev/logs?search=No+handler.',
  },
  sends: { lost: 'The harness cannot see sends reach their listeners.', instead: BY_PRELOAD },
  pushes: { lost: 'Pushes from the main process cannot be seen.', instead: 'Read their result with GET /ui/snapshot.' },
  preload: { lost: "The harness's preload does not run, so a call needs a bridge.", instead: BY_PRELOAD },
  'page-work': {
    lost: "A page's calls cannot all be traced to the request, or to the function, that made them.",
    instead: 'Read GET /ipc/trace.',
  },
  dialogs: { lost: 'Native dialogs cannot be answered.', instead: 'Have a person answer them.' },
  'page-dialogs': {
    lost: 'alert() and confirm() cannot be answered.',
    instead: 'Replace window.confirm with POST /test/execute.',
  },
  popups: {
    lost: 'An action cannot answer a pop-up menu, or stand in for the focus.',
    instead: 'Give the window the focus with POST /control/focus.',
  },
  'window-settings': {
    lost: "A window's own menu and shape, and whether it ignores shortcuts, cannot be known.",
    instead: 'Click the item with POST /test/execute?process=main.',
  },
  debugger: {
    lost: "A page's debugger cannot be shared with the app, so the harness cannot look into pages.",
    instead: 'Call channels with POST /ipc/invoke/CHANNEL.',
  },
  'early-start': {
    lost: 'What the app logged or registered before it was ready has no log entry and no source line.',
    instead: 'Call startTestingServer() at the top of the main file.',
  },
};

export type Feature = keyof typeof FEATURES;

export interface Degradation {
  feature: Feature;
  detail: string;
}

const details = new Map<Feature, string>();

/** `lost` fires once for each feature. */
export const degradationEvents = new EventEmitter<{ lost: [Degradation] }>();

export const isDegraded = (feature: Feature): boolean => details.has(feature);

/** Undefined while all is well. */
export function degradations(): Degradation[] | undefined {
  return details.size > 0 ? Array.from(details, ([feature, detail]) => ({ feature, detail })) : undefined;
}

export function markDegraded(feature: Feature, cause: string): void {
  if (details.has(feature)) return;
  const detail = `${FEATURES[feature].lost} Cause: ${cause.replace(/\.$/, '')}.`;
  details.set(feature, detail);
  degradationEvents.emit('lost', { feature, detail });
}

/** A hook that throws, as on a method that is gone or read-only, costs its feature and never reaches the app. */
export function tryHook(feature: Feature, install: () => void): void {
  try {
    install();
  } catch (error) {
    markDegraded(feature, messageOf(error));
  }
}

/** The refusal of work that needs one of these, if any is lost. */
export function refusalFor(...needed: Feature[]): Failure | undefined {
  const feature = needed.find(isDegraded);
  if (!feature) return undefined;
  return new Failure({
    code: 'NOT_INITIALIZED',
    reason: 'degraded',
    detail: `This needs "${feature}", which did not take on Electron ${process.versions.electron}. ${details.get(feature)}`,
    recovery: `${FEATURES[feature].instead} A newer electron-dev-harness may have the fix.`,
  });
}

export function requireFeatures(...needed: Feature[]): void {
  const refusal = refusalFor(...needed);
  if (refusal) throw refusal;
}
