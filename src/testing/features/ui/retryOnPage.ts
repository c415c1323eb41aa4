import { setTimeout as delay } from 'node:timers/promises';
import { advice, mention } from '../../../shared/advice.js';
import { now } from '../../../shared/clock.js';
import { failed, Failure } from '../../../shared/failure.js';
import type { Page } from '../../core/pages/page.js';
import type { Pages, Target } from '../../core/pages/pages.js';
import { ownerOf } from '../../core/pages/placement.js';
import { ProtocolError, type Frame } from './scene/frame.js';
import { Scene } from './scene/scene.js';
import { nextFrames, wakefulnessOf, type Intent } from './wake.js';
import { withWindowLock } from './windowLock.js';

const RETRY_MS = 40;
/** The last attempt may begin just before the deadline, and should still find what is in the way. */
const LAST_ATTEMPT_MS = 250;

/** An obstacle that may pass. It is the reply if it has not by the deadline. */
export class NotYet extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

export interface Retry extends Target {
  /** A `glance` leaves the page as it is, asleep too. */
  intent: Intent | 'glance';
  /** Whether to wait for an obstacle to pass. A page that is loading is waited for in any case. */
  isPatient: boolean;
  /** Whether it is about all that the page's window shows. */
  isWhole: boolean;
  /** Whether it needs the window's mouse, focus or scroll position to itself. */
  isExclusive?: boolean;
}

/** Keeps a page awake until the request has been answered. */
export type Wake = (top: Frame, intent: Intent) => Promise<void>;

/** Makes attempts on pages that are awake, until one succeeds. A failed attempt must have done nothing. */
export async function retryOnPage<Result>(
  pages: Pages,
  { window, deadline, intent, isPatient, isWhole, isExclusive }: Retry,
  attempt: (scene: Scene, wake: Wake) => Promise<Result>,
): Promise<Result> {
  const woken = new Set<Page>();
  const wake: Wake = async (top, need) => {
    woken.add(top.page);
    if (await wakefulnessOf(top.page).hold(woken, need, top)) await nextFrames(top);
  };
  const attemptOn = async (page: Page): Promise<Result> => {
    const scene = await Scene.open(pages, page, deadline.extendedBy(LAST_ATTEMPT_MS), isWhole);
    const { tops } = scene;
    // Of several pages, only the one that is acted in is lent the focus.
    const need = intent === 'act' && tops.length > 1 ? 'watch' : intent;
    if (need !== 'glance') await Promise.all(tops.map((top) => wake(top, need)));
    return attempt(scene, wake);
  };
  try {
    for (;;) {
      const page = await pages.ready({ window, deadline });
      const startedAt = now();
      try {
        return await (isExclusive
          ? withWindowLock(ownerOf(page.contents) ?? page, deadline, () => attemptOn(page))
          : attemptOn(page));
      } catch (error) {
        const obstacle = asObstacle(error, page, isPatient);
        // On a large page, attempts take no more than half of its time.
        await delay(Math.min(Math.max(RETRY_MS, now() - startedAt), deadline.remaining + 1));
        if (deadline.remaining < 2) throw obstacle;
      }
    }
  } catch (error) {
    throw error instanceof Failure && (intent === 'read' || intent === 'watch')
      ? await pages.explainBusy(error)
      : error;
  } finally {
    await Promise.all([...woken].map((page) => wakefulnessOf(page).release(woken)));
  }
}

function asObstacle(error: unknown, page: Page, isPatient: boolean): Failure {
  if (error instanceof NotYet && isPatient) return error.failure;
  if (error instanceof ProtocolError) return interrupted(page, error);
  if (!(error instanceof Failure)) throw error instanceof NotYet ? error.failure : error;
  const { reason } = error.reply;
  const isOfAnotherView = reason === 'no-window' && page.status !== 'closed';
  if (reason !== 'navigated' && !isOfAnotherView) throw error;
  return error.with({ mayHaveRun: false });
}

const interrupted = ({ id }: Page, { message }: Error): Failure =>
  failed(
    'interrupted',
    `Window ${id} changed while it was being read: ${message}`,
    advice`See how things stand with ${mention('GET /ui/snapshot')}, and try again.`,
  );
