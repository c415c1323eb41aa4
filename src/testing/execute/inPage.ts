import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../ipc/envelope.js';
import { stopOwnLoop } from '../debug/hangs.js';
import { pageTarget } from '../debug/pageTarget.js';
import { Failure } from '../failure.js';
import type { Page } from '../pages/page.js';
import { runtimeScript } from '../pages/scripts.js';
import { evaluate, type Code, type Evaluation } from './evaluate.js';
import { endedByV8, loopStopped, stillRunning } from './executeFailures.js';

/** The protocol reports a lost document first and vaguely. Electron's event, which names the cause, follows. */
const CAUSE_DELAY_MS = 1000;

/** `ticket` is the mark of the request's cause. */
export async function evaluateInPage(page: Page, code: Code, ticket: string): Promise<Evaluation> {
  const { deadline } = code;

  const evaluation = evaluateOnce(page, code, ticket).catch(async (error: unknown) => {
    const ended = endedByV8(error, deadline);
    if (ended) throw ended;
    await delay(CAUSE_DELAY_MS);
    throw new Failure({
      code: 'RUNTIME',
      reason: 'interrupted',
      detail: `The DevTools session with window ${page.id} broke off, and the result is lost: ${messageOf(error)}`,
      recovery: 'Check whether the code took effect, and send it again if it did not.',
      mayHaveRun: true,
    });
  });
  try {
    return await page.during(evaluation, deadline, () => {
      page.markOverdue();
      return stillRunning(deadline.ms);
    });
  } catch (error) {
    if (!(error instanceof Failure) || error.reply.reason !== 'timeout' || !deadline.passed) throw error;
    // V8 itself stops only a loop before the first `await`.
    throw (await stopOwnLoop(page, ticket)) ? loopStopped(deadline.ms) : error.with({ busyWindow: page.id });
  }
}

/**
 * Electron reconnects a page's debugger when the page changes process, and 36.2 also when it gains a frame. Chromium
 * then sends each unanswered command again. So the code begins by spending a ticket, which only this document has.
 */
async function evaluateOnce(page: Page, code: Code, ticket: string): Promise<Evaluation> {
  // Once the page is stuck, it is too late to ask for the means to see whose loop it is.
  await pageTarget(page).enable();
  await page.run(runtimeScript('grant', ticket));
  if (code.deadline.passed) throw new Error('The deadline has passed.');
  const firstLine = `if (!${runtimeScript('spend', ticket)}) throw ${JSON.stringify(ticket)};`;
  const result = await evaluate(page.devtools.send, code, firstLine);
  if (result.kind === 'threw' && result.message === ticket) throw new Error('Electron reconnected the debugger.');
  return result;
}
