import { setTimeout as delay } from 'node:timers/promises';
import { advice, mention } from '../../../shared/advice.js';
import { now } from '../../../shared/clock.js';
import { Deadline } from '../../../shared/deadline.js';
import { failed, Failure } from '../../../shared/failure.js';
import type { Page } from '../../core/pages/page.js';
import type { Pages, Target } from '../../core/pages/pages.js';
import { Dom, ProtocolError } from './dom.js';
import { wakefulnessOf, type Intent } from './wake.js';

const RETRY_MS = 40;
/** The last attempt may begin just before the deadline, and should still find what is in the way. */
const LAST_ATTEMPT_MS = 250;
/** A view that is hidden draws nothing. */
const FRAME_PATIENCE_MS = 200;

/** An obstacle that may pass. It is the reply if it has not by the deadline. */
export class NotYet extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

export interface Retry extends Target {
  intent: Intent;
  /** Whether to wait for an obstacle to pass. A page that is loading is waited for in any case. */
  isPatient: boolean;
}

/** Makes attempts on a page that is awake, until one succeeds. A failed attempt must have done nothing. */
export async function retryOnPage<Result>(
  pages: Pages,
  { window, deadline, intent, isPatient }: Retry,
  attempt: (dom: Dom) => Promise<Result>,
): Promise<Result> {
  const woken = new Set<Page>();
  try {
    for (;;) {
      const page = await pages.ready({ window, deadline });
      const startedAt = now();
      const dom = new Dom(page, deadline.extendedBy(LAST_ATTEMPT_MS));
      try {
        woken.add(page);
        if (await wakefulnessOf(page).hold(woken, intent, dom)) await nextFrames(dom);
        return await attempt(dom);
      } catch (error) {
        const obstacle = asObstacle(error, page, isPatient);
        // On a large page, attempts take no more than half of its time.
        await delay(Math.min(Math.max(RETRY_MS, now() - startedAt), deadline.remaining + 1));
        if (deadline.remaining < 2) throw obstacle;
      } finally {
        dom.release();
      }
    }
  } catch (error) {
    throw error instanceof Failure && intent !== 'act' ? await pages.explainBusy(error) : error;
  } finally {
    await Promise.all([...woken].map((page) => wakefulnessOf(page).release(woken)));
  }
}

/** Lets the page draw what it has put off. */
export async function nextFrames(dom: Dom): Promise<void> {
  // A page that is slow to draw is not thereby busy, so this has a deadline of its own.
  await new Deadline(FRAME_PATIENCE_MS).wait(dom.inTop('frames', 2));
}

function asObstacle(error: unknown, page: Page, isPatient: boolean): Failure {
  if (error instanceof NotYet && isPatient) return error.failure;
  if (error instanceof ProtocolError) return interrupted(page, error);
  if (!(error instanceof Failure)) throw error instanceof NotYet ? error.failure : error;
  if (error.reply.reason !== 'navigated') throw error;
  return error.with({ mayHaveRun: false });
}

export const interrupted = ({ id }: Page, { message }: Error): Failure =>
  failed(
    'interrupted',
    `Window ${id} changed while it was being read: ${message}`,
    advice`See how things stand with ${mention('GET /ui/snapshot')}, and try again.`,
  );
