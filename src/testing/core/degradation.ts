// The hooks into Electron that did not take in this process, by what is lost with each.
import { EventEmitter } from 'node:events';
import { CHANNEL_TYPES, type ChannelType } from '../../ipc/channelDefinitions.js';
import { messageOf } from '../../ipc/envelope.js';
import { advice, mention, type Words } from '../../shared/advice.js';
import { notReady, type Failure } from '../../shared/failure.js';

/** A hook into Electron: what is lost if it does not take, and what a caller can do instead. */
export interface Hook {
  name: string;
  lost: string;
  instead: Words;
}

export const defineHook = (name: string, lost: string, instead: Words): Hook => ({ name, lost, instead });

const BY_PRELOAD = advice`Call through the preload with ${mention('POST /bridge/call/PATH')}.`;

export const HOOKS = {
  invokes: defineHook('invokes', 'The harness cannot see invokes reach their handlers.', BY_PRELOAD),
  earlierHandlers: defineHook(
    'earlier-handlers',
    'Invoke handlers from before the harness started cannot be seen.',
    'Start the app with: npx electron-dev-harness run -- COMMAND',
  ),
  unhandledInvokes: defineHook(
    'unhandled-invokes',
    'Invokes that nothing handles cannot be seen.',
    advice`Look for them with ${mention('GET /dev/logs', { search: 'No handler' })}.`,
  ),
  sends: defineHook('sends', 'The harness cannot see sends reach their listeners.', BY_PRELOAD),
  syncResults: defineHook(
    'sync-results',
    'The results of sendSync cannot be seen.',
    advice`Make the call in the page with ${mention('POST /test/execute')}.`,
  ),
  pushes: defineHook(
    'pushes',
    'Pushes from the main process cannot be seen.',
    advice`Read their result with ${mention('GET /ui/snapshot')}.`,
  ),
  preload: defineHook('preload', "The harness's preload does not run, so a call needs a bridge.", BY_PRELOAD),
  pageWork: defineHook(
    'page-work',
    "A page's calls cannot all be traced to the request, or to the function, that made them.",
    advice`Read ${mention('GET /ipc/trace')}.`,
  ),
  debugger: defineHook(
    'debugger',
    "A page's debugger cannot be shared with the app, so the harness cannot look into pages.",
    advice`Call channels with ${mention('POST /ipc/invoke/CHANNEL')}.`,
  ),
  earlyStart: defineHook(
    'early-start',
    'What the app logged or registered before it was ready has no log entry and no source line.',
    'Call startTestingServer() at the top of the main file.',
  ),
};

type Degradation = { feature: string; detail: string };

const details = new Map<Hook, string>();

/** `lost` fires once for each hook. */
export const degradationEvents = new EventEmitter<{ lost: [Degradation] }>();

export const isDegraded = (hook: Hook): boolean => details.has(hook);

/** Undefined while all is well. */
export function degradations(): Degradation[] | undefined {
  return details.size > 0 ? Array.from(details, ([{ name }, detail]) => ({ feature: name, detail })) : undefined;
}

export function markDegraded(hook: Hook, cause: string): void {
  if (details.has(hook)) return;
  const detail = `${hook.lost} Cause: ${cause.replace(/\.$/, '')}.`;
  details.set(hook, detail);
  degradationEvents.emit('lost', { feature: hook.name, detail });
}

/** A hook that throws, as on a method that is gone or read-only, costs what needs it and never reaches the app. */
export function tryHook(hook: Hook, install: () => void): void {
  try {
    install();
  } catch (error) {
    markDegraded(hook, messageOf(error));
  }
}

/** The refusal of work that needs one of these, if any is lost. */
export function refusalFor(...needed: Hook[]): Failure | undefined {
  const hook = needed.find(isDegraded);
  if (!hook) return undefined;
  return notReady(
    'degraded',
    `This needs "${hook.name}", which did not take on Electron ${process.versions.electron}. ${details.get(hook)}`,
    advice`${hook.instead} A newer electron-dev-harness may have the fix.`,
  );
}

export function requireHooks(...needed: Hook[]): void {
  const refusal = refusalFor(...needed);
  if (refusal) throw refusal;
}

export const HOOK_OF_TYPE: Record<ChannelType, Hook> = {
  invoke: HOOKS.invokes,
  send: HOOKS.sends,
  receive: HOOKS.pushes,
};

/** Refuses work whose answer would lack messages of these types. `tip` says how to ask for less. */
export function requireTraffic(types: readonly ChannelType[] = CHANNEL_TYPES, tip?: Words): void {
  const refusal = refusalFor(...types.map((type) => HOOK_OF_TYPE[type]));
  if (refusal) throw tip ? refusal.with({ recovery: advice`${tip} ${refusal.reply.recovery}` }) : refusal;
}
