// Tells the main process when the page is working for one of the harness's requests.
import { tell, wrapIpcRenderer } from './ipcRenderer.preload.js';
import {
  CALL_EVENT,
  INPUT_EVENT,
  MAX_URL_LENGTH,
  SENT_EVENT,
  THREW_EVENT,
  TURN_HOPS,
  WORK_BINDING,
  WORK_EVENT,
  type Uncaught,
} from './preloadProtocol.js';

const later = setTimeout;
const { parse } = JSON;
const inTask = scheduler.postTask.bind(scheduler);

/**
 * A stretch of work for one request, with a message at its start and its end. Those would cost a plain call more than
 * the call itself. So its turn is quiet: one message names the `invoke` that follows. The request id never travels in the
 * app's own message, where a handler would get it if the main process failed to take it off.
 */
interface Turn {
  requestId: string;
  isQuiet: boolean;
}

let current: Turn | undefined;
/** The turn whose rejections are being reported, which happens in a later task. */
let reported: Turn | undefined;
/** A quiet turn rests on this. */
let seesCalls = false;
let lastSentFor: string | undefined;
/** An invoke whose arguments cannot be cloned is never sent, and the next one must not inherit its request id. */
let mayHaveLooseId = false;

let hearWork: ((requestId: string) => void) | undefined;

/** The one listener is told what the main process is: a request's id, or '' for none. */
export const onWork = (listener: typeof hearWork): void => void (hearWork = listener);

function sayWorking(requestId: string): void {
  hearWork?.(requestId);
  tell({ kind: 'working', requestId });
  if (process.contextIsolated) (Reflect.get(window, WORK_BINDING) as ((id: string) => void) | undefined)?.(requestId);
}

/**
 * Tasks of one priority run in the order in which they were queued, and the report is queued as the turn's task ends. So
 * it lies between a task that is queued now, and one that is queued first thing afterwards.
 */
function sayBegun(turn: Turn): void {
  sayWorking(turn.requestId);
  void inTask(() => (reported = turn));
  void inTask(() => void inTask(() => reported === turn && (reported = undefined)), { priority: 'user-blocking' });
}

function begin(turn: Turn): Turn {
  if (!turn.isQuiet) sayBegun(turn);
  return (current = turn);
}

function end(turn: Turn | undefined): void {
  if (!turn || turn !== current) return;
  // Main must hear that the call may yet come, with no request id.
  speakUp();
  current = undefined;
  sayWorking('');
}

function speakUp(): void {
  if (!current?.isQuiet) return;
  const turn = current;
  turn.isQuiet = false;
  sayBegun(turn);
  later(() => end(turn));
}

/** Gives the rest of this task to a request, with the promise callbacks that follow at once. */
export function beginTurn(requestId: string, isQuiet = false): void {
  const turn = begin({ requestId, isQuiet });
  void (async () => {
    for (let hop = 0; hop < TURN_HOPS && turn === current; hop++) await undefined;
    end(turn);
  })();
  // A script that is stopped takes its promise callbacks with it.
  if (!isQuiet) later(() => end(turn));
}

export function followRequests(): void {
  const detailOf = (event: Event): string => String((event as CustomEvent).detail);
  const beginWork = (event: Event): void => beginTurn(detailOf(event));
  const beginCall = (event: Event): void => {
    if (current || !seesCalls) return;
    event.preventDefault();
    beginTurn(detailOf(event), true);
  };
  const beginInput = (event: Event): void => {
    const turn = begin({ requestId: detailOf(event), isQuiet: false });
    void inTask(() => end(turn), { priority: 'user-blocking' });
  };
  const confirmSend = (event: Event): void => {
    if (detailOf(event) === lastSentFor) event.preventDefault();
  };
  const passOnError = (event: Event): void => {
    const uncaught = parse(detailOf(event)) as Uncaught;
    const turn = uncaught.isRejection ? reported : current;
    if (turn) tell({ ...uncaught, kind: 'threw', requestId: turn.requestId });
  };
  const tellOfLeaving = (event: Event): void => {
    const { destination, downloadRequest } = event as Event & {
      destination: { url: string; sameDocument: boolean };
      downloadRequest: string | null;
    };
    if (destination.sameDocument) return;
    tell({
      kind: 'leaving',
      requestId: current?.requestId ?? '',
      url: destination.url.slice(0, MAX_URL_LENGTH),
      isDownload: downloadRequest !== null,
    });
  };
  const listen = (): void => {
    (Reflect.get(window, 'navigation') as Partial<EventTarget> | undefined)?.addEventListener?.(
      'navigate',
      tellOfLeaving,
    );
    addEventListener(THREW_EVENT, passOnError);
    addEventListener(WORK_EVENT, beginWork);
    addEventListener(CALL_EVENT, beginCall);
    addEventListener(INPUT_EVENT, beginInput);
    addEventListener(SENT_EVENT, confirmSend);
  };
  listen();
  // `document.open()` removes every listener.
  new MutationObserver(listen).observe(document, { childList: true });
}

export function labelCalls(): void {
  wrapIpcRenderer(['invoke'], (args, proceed) => {
    const channel = args[0];
    if (current?.isQuiet && typeof channel === 'string') {
      tell({ kind: 'invoking', requestId: current.requestId, channel });
      current = undefined;
      mayHaveLooseId = true;
      return proceed();
    }
    speakUp();
    if (mayHaveLooseId) tell({ kind: 'invoking', requestId: '', channel: '' });
    mayHaveLooseId = false;
    return current ? resumeWith(current.requestId, proceed()) : proceed();
  });
  wrapIpcRenderer(['send', 'sendSync', 'postMessage'], (_args, proceed) => {
    speakUp();
    lastSentFor = current?.requestId;
    return proceed();
  });
  seesCalls = true;
}

/** What the page does with the result is part of the same work. */
async function resumeWith(requestId: string, result: unknown): Promise<unknown> {
  try {
    return await result;
  } finally {
    beginTurn(requestId);
  }
}
