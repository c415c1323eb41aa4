// Tells the main process when the page is working for one of the harness's requests.
import { wrapIpcRenderer } from './ipcRendererMethods.preload.js';
import { INPUT_MARK_EVENT, MARK_EVENT } from './preloadProtocol.js';
import { tell } from './tell.preload.js';

/** A turn takes in the promise callbacks that follow at once, up to a chain of this length. */
const PROMISE_HOPS = 50;
const later = setTimeout;
const beforeTimers = scheduler.postTask.bind(scheduler);

let current = '';
let turn = 0;

/** The result ends the turn, unless another has begun. */
function setMark(mark: string): () => void {
  const own = ++turn;
  tell({ kind: 'mark', mark: (current = mark) });
  return () => {
    if (own === turn && current) tell({ kind: 'mark', mark: (current = '') });
  };
}

/** Marks the rest of this task. */
export function beginTurn(mark: string): void {
  const end = setMark(mark);
  void (async () => {
    for (let hop = 0; hop < PROMISE_HOPS; hop++) await undefined;
    end();
  })();
  // A script that is stopped takes its promise callbacks with it.
  later(end);
}

export function followMarks(): void {
  const markOf = (event: Event): string => String((event as CustomEvent).detail);
  const begin = (event: Event): void => beginTurn(markOf(event));
  const beginInput = (event: Event): void => void beforeTimers(setMark(markOf(event)), { priority: 'user-blocking' });
  const listen = (): void => {
    addEventListener(MARK_EVENT, begin);
    addEventListener(INPUT_MARK_EVENT, beginInput);
  };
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
