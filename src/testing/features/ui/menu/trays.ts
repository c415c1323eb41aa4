// Electron has no list of trays, and no getter for what is set on one. Its class cannot be replaced, so a tray is known
// from the first call that gives it a use.
import { app, Tray, type Menu } from 'electron';
import { advice, mention } from '../../../../shared/advice.js';
import { defineHook } from '../../../core/degradation.js';
import { DormantHook } from '../../../core/dormantHook.js';

export const TRAYS = defineHook(
  'trays',
  'Tray icons cannot be seen.',
  advice`Use the app's own reference to its tray with ${mention('POST /test/execute', { process: 'main' })}.`,
);

interface TrayFacts {
  id: number;
  /** Undefined if the harness has not seen it set. */
  menu?: Menu | null;
  tooltip?: string;
  title?: string;
}

export type KnownTray = TrayFacts & { tray: Tray };

const SETTERS = { setContextMenu: 'menu', setToolTip: 'tooltip', setTitle: 'title' } as const;
const OTHER_METHODS = ['on', 'addListener', 'prependListener', 'setImage', 'destroy'];

const factsOf = new WeakMap<Tray, TrayFacts>();
const references = new Set<WeakRef<Tray>>();

export const trayWatch = {
  /** A tray can be made once the app is ready, so one may be older than the harness. */
  isLate: false,
  /** How many there have been. */
  count: 0,
};

export function rememberTrays(): void {
  trayWatch.isLate = app.isReady();
  const { setContextMenu } = Tray.prototype;
  const hook = new DormantHook<string>();
  for (const method of [...Object.keys(SETTERS), ...OTHER_METHODS]) hook.cover(Tray.prototype, method, method);
  if (Tray.prototype.setContextMenu === setContextMenu) throw new Error('setContextMenu cannot be replaced');
  hook.wake((method, original, self, args) => {
    const result = original.apply(self, args);
    if (self instanceof Tray) note(self, method, args[0]);
    return result;
  });
}

function note(tray: Tray, method: string, value: unknown): void {
  let facts = factsOf.get(tray);
  if (!facts) {
    factsOf.set(tray, (facts = { id: ++trayWatch.count }));
    references.add(new WeakRef(tray));
  }
  if (method in SETTERS) Object.assign(facts, { [SETTERS[method as keyof typeof SETTERS]]: value });
  if (method !== 'destroy') return;
  facts.menu = null;
  liveTrays();
}

/** Oldest first. It forgets the others. */
export function liveTrays(): KnownTray[] {
  return [...references].flatMap((reference) => {
    const tray = reference.deref();
    if (tray && !tray.isDestroyed()) return { ...(factsOf.get(tray) as TrayFacts), tray };
    references.delete(reference);
    return [];
  });
}

export const menuOfTray = (tray: Tray): Menu | null | undefined => factsOf.get(tray)?.menu;
