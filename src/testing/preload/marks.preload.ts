// Tells the main process when the page is working for one of the harness's requests.
import { wrapIpcRenderer } from './ipcRendererMethods.preload.js';
import { MARK_EVENT } from './preloadProtocol.js';
import { tell } from './tell.preload.js';

/** A turn takes in the promise callbacks that follow at once, up to a chain of this length. */
const PROMISE_HOPS = 50;
const later = setTimeout;

let current = '';
let turn = 0;

/** Marks the rest of this task. */
export function beginTurn(mark: string): void {
  const own = ++turn;
  const end = (): void => {
    if (own === turn && current) tell({ kind: 'mark', mark: (current = '') });
  };
  tell({ kind: 'mark', mark: (current = mark) });
  void (async () => {
    for (let hop = 0; hop < PROMISE_HOPS; hop++) await undefined;
    end();
  })();
  // A script that is stopped takes its promise callbacks with it.
  later(end);
}

export function followMarks(): void {
  const begin = (event: Event): void => beginTurn(String((event as CustomEvent).detail));
  const listen = (): void => addEventListener(MARK_EVENT, begin);
  listen();
  // `document.open()` removes every listener.
  new MutationObserver(listen).observe(document, { childList: true });

  // What the page does with the result is part of the same work.
  wrapIpcRenderer(['invoke'], (_args, proceed) => (current ? resumeWith(current, proceed()) : proceed()));
}

async function resumeWith(mark: string, result: unknown): Promise<unknown> {
  try {
    return await result;
  } finally {
    beginTurn(mark);
  }
}
