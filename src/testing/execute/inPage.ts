import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../ipc/envelope.js';
import { isSilent, stopOwnLoop } from '../debug/hangs.js';
import { pageTarget } from '../debug/pageTarget.js';
import { Failure } from '../failure.js';
import type { Page } from '../pages/page.js';
import { pageBusy } from '../pages/pageFailures.js';
import { runtimeScript } from '../pages/scripts.js';
import { evaluate, type Code, type Evaluation } from './evaluate.js';
import { endedByV8, loopStopped, stillRunning } from './executeFailures.js';

/** The protocol reports a lost document first and vaguely. Electron's event, which names the cause, follows. */
const CAUSE_DELAY_MS = 1000;

/** `ticket` is the mark of the request's cause. */
export async function evaluateInPage(page: Page, code: Code, ticket: string): Promise<Evaluation> {
  const { deadline } = code;

  let heldPageToTheEnd = false;
  const noteFirstPause = (): void => void (heldPageToTheEnd = deadline.passed);
  const evaluation = evaluateOnce(page, code, ticket, noteFirstPause).catch(async (error: unknown) => {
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
    // V8 itself stops only code that has held the page from its start, and does not always say so.
    const wasStopped = (await isSilent(page)) ? await stopOwnLoop(page, ticket) : heldPageToTheEnd;
    throw wasStopped ? loopStopped(deadline.ms) : error.with({ busyWindow: page.id });
  }
}

/**
 * Electron reconnects a page's debugger when the page changes process, and 36.2 also when it gains a frame. Chromium
 * then sends each unanswered command again. So the code begins by spending a ticket, which only this document has.
 */
async function evaluateOnce(page: Page, code: Code, ticket: string, onFirstPause: () => void): Promise<Evaluation> {
  // Once the page is stuck, it is too late to ask for the means to see whose loop it is.
  await pageTarget(page).enable();
  await page.run(runtimeScript('grant', ticket));
  if (code.deadline.passed) throw pageBusy(page.id, code.deadline.ms);
  const firstLine = `if (!${runtimeScript('spend', ticket)}) throw ${JSON.stringify(ticket)};`;
  const evaluation = evaluate(page.devtools.send, code, firstLine);
  // Any command will do: it is answered when the code first lets go of the page.
  page.devtools.send('Runtime.getIsolateId').then(onFirstPause, () => {});
  const result = await evaluation;
  if (result.kind === 'threw' && result.message === ticket) throw new Error('Electron reconnected the debugger.');
  return result;
}
