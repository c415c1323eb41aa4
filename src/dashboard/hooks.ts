import { createContext } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { ask, type Failure, type Reply } from './api.js';

/** A view keeps what it has while another is shown, but asks for nothing. */
export const IsShown = createContext(true);

/**
 * Runs `step` now, `everyMs` after each run while the tab is shown, and when the user comes back from another window.
 * Nothing piles up behind a slow app.
 */
export function useRepeat(step: (isCurrent: () => boolean) => Promise<void>, everyMs: number, inputs: unknown[]): void {
  const isShown = useContext(IsShown);
  useEffect(() => {
    if (!isShown) return undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let [isCurrent, isRunning] = [true, false];
    const run = async (isWanted = true): Promise<void> => {
      if (isRunning) return;
      clearTimeout(timer);
      isRunning = true;
      if (isWanted) await step(() => isCurrent);
      isRunning = false;
      if (isCurrent && everyMs < Infinity) timer = setTimeout(() => void run(!document.hidden), everyMs);
    };
    const onFocus = (): void => void run();
    addEventListener('focus', onFocus);
    void run();
    return () => {
      isCurrent = false;
      clearTimeout(timer);
      removeEventListener('focus', onFocus);
    };
  }, [everyMs, isShown, ...inputs]);
}

export interface Loaded<Fields> {
  /** The last good reply for this path, which stays while the app is away. */
  reply?: Reply<Fields> & { ok: true };
  /** When that came, in epoch milliseconds. */
  readAt?: number;
  failure?: Reply<Fields> & Failure;
}

export function useRoute<Fields>(
  path: string,
  everyMs: number,
  inputs: unknown[],
  patienceMs?: number,
): Loaded<Fields> {
  const [loaded, setLoaded] = useState<Loaded<Fields> & { path?: string }>({});
  const load = async (isCurrent: () => boolean): Promise<void> => {
    const reply = await ask<Fields>(path, { signal: patienceMs ? AbortSignal.timeout(patienceMs) : null });
    if (!isCurrent()) return;
    setLoaded((old) =>
      reply.ok ? { path, reply, readAt: Date.now() } : { ...(old.path === path && old), path, failure: reply },
    );
  };
  useRepeat(load, everyMs, [path, ...inputs]);
  return loaded.path === path ? loaded : {};
}

/** For what is kept outside of the component. The number changes with each call of the function. */
export function useRedraw(): [number, () => void] {
  const [count, setCount] = useState(0);
  return [count, () => setCount((old) => old + 1)];
}

export interface Action<Fields> {
  /** The one that is under way, or else the last. */
  path?: string;
  isWaiting: boolean;
  reply?: Reply<Fields>;
  start(path: string, init?: RequestInit): void;
  dismiss(): void;
}

/** Requests that change something, one at a time. */
export function useAction<Fields>(onDone?: () => void): Action<Fields> {
  const [last, setLast] = useState<{ path?: string; reply?: Reply<Fields> }>({});
  const isBusy = useRef(false);
  const run = async (path: string, init?: RequestInit): Promise<void> => {
    if (isBusy.current) return;
    isBusy.current = true;
    setLast({ path });
    const reply = await ask<Fields>(path, { method: 'POST', ...init });
    isBusy.current = false;
    setLast({ path, reply });
    onDone?.();
  };
  return {
    ...last,
    isWaiting: isBusy.current,
    start: (path, init) => void run(path, init),
    dismiss: () => setLast({}),
  };
}
