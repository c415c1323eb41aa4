// A recording around the work of a call or an action.
import { setTimeout as delay } from 'node:timers/promises';
import { advice, option } from '../../../shared/advice.js';
import { now } from '../../../shared/clock.js';
import { asFailure, badOption, type Reply } from '../../../shared/failure.js';
import { trafficOf } from '../../core/ipc/attribution.js';
import type { Page } from '../../core/pages/page.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import { awaitTail, isUnfinished, QUIET_MS } from '../../core/requests/tail.js';
import type { Recording } from './recording.js';
import type { Turns } from './turns.js';

/** For a page that is still working on what it was given. */
const MAX_PAGE_WAIT_MS = 3000;

export interface Work {
  input: Record<string, unknown>;
  scope: RequestScope;
  next(): Promise<Reply>;
}

/** Runs `use` in this recording's turn. Whatever comes of it, nothing stays on. */
export async function inTurn<Result, Value>(
  turns: Turns,
  isShared: boolean,
  recording: Recording<Result>,
  use: () => Promise<Value>,
): Promise<Value> {
  const endTurn = await turns.take(isShared, recording.target.deadline);
  try {
    await recording.start();
    return await use();
  } finally {
    recording.close();
    endTurn();
  }
}

/** Does the work and waits for its tail. Then `report` stops the recording, and gives the fields to add to the reply. */
export async function aroundWork<Result>(
  turns: Turns,
  isShared: boolean,
  recording: Recording<Result>,
  { input, scope, next }: Work,
  report: (reply: Reply) => Promise<object>,
): Promise<Reply> {
  if (input.ran && input.profile) return notBoth();
  let working: Promise<Reply> | undefined;
  const workAndTail = async (): Promise<Reply | undefined> => {
    const reply = await (working = next());
    if (!reply.ok && reply.mayHaveRun === false) return undefined;
    await awaitAll(scope, recording.page, input.settle as number | undefined);
    return reply;
  };
  scope.isFollowed = true;
  try {
    const reported = await inTurn(turns, isShared, recording, async () => {
      // The work of a caller that has gone may never end.
      const reply = await Promise.race([workAndTail(), scope.deadline.untilHungUp()]);
      if (!reply) return undefined;
      if (isUnfinished(scope))
        recording.addGap(advice`A handler was still running at the end. Wait for it with ${option('settle', 'MS')}.`);
      return { ...reply, ...(await report(reply)) };
    });
    return reported ?? (await (working as Promise<Reply>));
  } catch (error) {
    return asFailure(error).reply;
  }
}

/** A page may work for long between two calls, and draws after the last. */
async function awaitAll(scope: RequestScope, page: Page | undefined, settle?: number): Promise<void> {
  const { calls, suspects } = trafficOf(scope);
  const count = (): number => calls.length + suspects.length;
  await awaitTail(scope, settle, count);
  const limit = scope.deadline.within(MAX_PAGE_WAIT_MS);
  while (settle === undefined && page?.hasRenderer && !limit.passed) {
    const [counted, askedAt] = [count(), now()];
    await page.answers(limit);
    if (count() === counted && now() - askedAt < QUIET_MS) return;
    await scope.untilIdle(limit);
    await delay(QUIET_MS);
  }
}

const notBoth = (): Reply =>
  badOption(
    '"ran" and "profile" cannot go together: V8 turns its optimiser off to count calls, so the times would be false.',
    'Make one request with each.',
  ).reply;
