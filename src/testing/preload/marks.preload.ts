// Tells the main process when the page is working for one of the harness's requests.
import { wrapIpcRenderer } from './ipcRendererMethods.preload.js';
import {
  CALL_MARK_EVENT,
  INPUT_MARK_EVENT,
  MARK_EVENT,
  OWN_CHANNEL,
  SENT_EVENT,
  TURN_HOPS,
} from './preloadProtocol.js';
import { tell } from './tell.preload.js';

const later = setTimeout;
const beforeTimers = scheduler.postTask.bind(scheduler);

/**
 * A stretch of work for one request, with a message at its start and its end. Those would cost a plain call more than
 * the call itself. So its turn is quiet: the mark goes at the end of the first `invoke`'s arguments, and main takes it off.
 */
interface Turn {
  mark: string;
  isQuiet: boolean;
}

let current: Turn | undefined;
let lastSentFor: string | undefined;

function begin(turn: Turn): Turn {
  if (!turn.isQuiet) tell({ kind: 'mark', mark: turn.mark });
  return (current = turn);
}

function end(turn: Turn | undefined): void {
  if (!turn || turn !== current) return;
  // Main must hear that the call may yet come, with no mark.
  speakUp();
  current = undefined;
  tell({ kind: 'mark', mark: '' });
}

function speakUp(): void {
  if (!current?.isQuiet) return;
  const turn = current;
  turn.isQuiet = false;
  tell({ kind: 'mark', mark: turn.mark });
  later(() => end(turn));
}

/** Marks the rest of this task, with the promise callbacks that follow at once. */
export function beginTurn(mark: string, isQuiet = false): void {
  const turn = begin({ mark, isQuiet });
  void (async () => {
    for (let hop = 0; hop < TURN_HOPS && turn === current; hop++) await undefined;
    end(turn);
  })();
  // A script that is stopped takes its promise callbacks with it.
  if (!isQuiet) later(() => end(turn));
}

export function followMarks(): void {
  const markOf = (event: Event): string => String((event as CustomEvent).detail);
  const beginWork = (event: Event): void => beginTurn(markOf(event));
  const beginCall = (event: Event): void => {
    if (current) return;
    event.preventDefault();
    beginTurn(markOf(event), true);
  };
  const beginInput = (event: Event): void => {
    const turn = begin({ mark: markOf(event), isQuiet: false });
    void beforeTimers(() => end(turn), { priority: 'user-blocking' });
  };
  const confirmSend = (event: Event): void => {
    if (markOf(event) === lastSentFor) event.preventDefault();
  };
  const listen = (): void => {
    addEventListener(MARK_EVENT, beginWork);
    addEventListener(CALL_MARK_EVENT, beginCall);
    addEventListener(INPUT_MARK_EVENT, beginInput);
    addEventListener(SENT_EVENT, confirmSend);
  };
  listen();
  // `document.open()` removes every listener.
  new MutationObserver(listen).observe(document, { childList: true });

  wrapIpcRenderer(['invoke'], (args, proceed) => {
    // With no channel, a mark among the arguments would be taken for one.
    if (args.length === 0) speakUp();
    if (!current) return proceed();
    if (!current.isQuiet) return resumeWith(current.mark, proceed());
    args[args.length] = OWN_CHANNEL + current.mark;
    current = undefined;
    return proceed();
  });
  // A listener to all of a page's messages would see a mark in these.
  wrapIpcRenderer(['send', 'sendSync', 'postMessage'], (_args, proceed) => {
    speakUp();
    lastSentFor = current?.mark;
    return proceed();
  });
}

/** What the page does with the result is part of the same work. */
async function resumeWith(mark: string, result: unknown): Promise<unknown> {
  try {
    return await result;
  } finally {
    beginTurn(mark);
  }
}
