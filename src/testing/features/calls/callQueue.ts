import type { Failure } from '../../../shared/failure.js';
import type { Page } from '../../core/pages/page.js';
import { navigated, noAnswer } from '../../core/pages/pageFailures.js';
import { runtimeScript } from '../../core/pages/scripts.js';
import { MAX_EXCHANGE_LENGTH, type PageCall, type QueueOutcome } from './protocol.js';

/** A page holds a batch's outcomes back, to send them in one piece. Its own timers may be throttled. */
const HURRY_EVERY_MS = 50;

export interface Ticket {
  readonly outcome: Promise<QueueOutcome>;
  /** The page will get no result, and must not wait for one. */
  skip(): void;
  /** Call it once the outcome is of no more use. */
  forget(): void;
}

interface Waiting {
  resolve(outcome: QueueOutcome): void;
  reject(failure: Failure): void;
  isInBatch: boolean;
}

let lastId = 0;

/**
 * Takes channel calls to one document, and their outcomes back. Calls that come together share one script, whose result
 * is whatever has finished by then, so a slow call holds up no other.
 */
export class CallQueue {
  private readonly waiting = new Map<number, Waiting>();
  private readonly unsent = new Map<number, string>();
  private skip: number[] = [];
  private scriptsOut = 0;
  private inBatches = 0;
  private isSendQueued = false;
  private hurrying?: NodeJS.Timeout;
  readonly document: number;

  constructor(private readonly page: Pick<Page, 'id' | 'document' | 'run'>) {
    this.document = page.document;
  }

  send(call: Omit<PageCall, 'id'>): Ticket {
    const id = ++lastId;
    const isInBatch = call.batch !== undefined;
    const { promise: outcome, resolve, reject } = Promise.withResolvers<QueueOutcome>();
    this.unsent.set(id, JSON.stringify({ id, ...call }));
    this.waiting.set(id, { resolve, reject, isInBatch });
    if (isInBatch && this.inBatches++ === 0) this.hurrying = setInterval(() => this.exchange(true), HURRY_EVERY_MS);
    if (this.scriptsOut === 0 && !isInBatch && !this.isSendQueued) this.exchange();
    else this.exchangeSoon();

    const skip = (): void => {
      this.skip.push(id);
      this.exchangeSoon();
    };
    return { outcome, skip, forget: () => this.take(id) };
  }

  private take(id: number): Waiting | undefined {
    const waiting = this.waiting.get(id);
    this.waiting.delete(id);
    this.unsent.delete(id);
    if (waiting?.isInBatch && --this.inBatches === 0) clearInterval(this.hurrying);
    return waiting;
  }

  private exchangeSoon(): void {
    if (this.isSendQueued) return;
    this.isSendQueued = true;
    setImmediate(() => {
      this.isSendQueued = false;
      const hasNews = this.unsent.size > 0 || this.skip.length > 0;
      if (hasNews || (this.scriptsOut === 0 && this.waiting.size > 0)) this.exchange();
    });
  }

  private exchange(hurry = false): void {
    // Those who wait hear from the page that its document has ended.
    // Each script that a page has read ends the one before it. A hung page would only pile them up.
    if (this.document !== this.page.document || (hurry && this.scriptsOut > 1)) return;
    const ids: number[] = [];
    let calls = '';
    for (const [id, json] of this.unsent) {
      if (calls.length > MAX_EXCHANGE_LENGTH) break;
      calls += calls ? `,${json}` : json;
      ids.push(id);
      this.unsent.delete(id);
    }
    if (this.unsent.size > 0) this.exchangeSoon();
    const request = `{"calls":[${calls}],"skip":[${this.skip.splice(0).join()}],"hurry":${hurry}}`;

    this.scriptsOut++;
    this.page.run(runtimeScript('exchange', request)).then(
      (lines) => {
        this.scriptsOut--;
        if (typeof lines === 'string') this.receive(lines);
        else for (const id of ids) this.take(id)?.reject(noAnswer(this.page.id, lines));
      },
      () => {
        this.scriptsOut--;
        for (const id of ids) this.take(id)?.reject(navigated(this.page.id).with({ mayHaveRun: true }));
      },
    );
  }

  private receive(lines: string): void {
    for (const line of lines ? lines.split('\n') : []) {
      const gap = line.indexOf(' ');
      const waiting = this.take(Number(line.slice(0, gap)));
      try {
        waiting?.resolve(JSON.parse(line.slice(gap + 1)) as QueueOutcome);
      } catch (error) {
        waiting?.reject(error as Failure);
      }
    }
    if (this.scriptsOut === 0 && this.waiting.size > 0) this.exchangeSoon();
  }
}

const queues = new WeakMap<Page, CallQueue>();

/** That of the document that the page has now. */
export function queueOf(page: Page): CallQueue {
  if (queues.get(page)?.document !== page.document) queues.set(page, new CallQueue(page));
  return queues.get(page) as CallQueue;
}
