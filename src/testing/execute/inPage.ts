import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../ipc/envelope.js';
import type { Deadline } from '../deadline.js';
import { Failure } from '../failure.js';
import type { Page } from '../pages/page.js';
import { runtimeScript } from '../pages/scripts.js';
import { evaluate, type Evaluation } from './evaluate.js';
import { endedByV8, stillRunning } from './executeFailures.js';

/** The protocol reports a lost document first and vaguely. Electron's event, which names the cause, follows. */
const CAUSE_DELAY_MS = 1000;

export function evaluateInPage(page: Page, js: string, deadline: Deadline): Promise<Evaluation> {
  const evaluation = evaluateOnce(page, js, deadline).catch(async (error: unknown) => {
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
  return page.during(evaluation, deadline, () => {
    page.markOverdue();
    return stillRunning(deadline.ms);
  });
}

/**
 * Electron reconnects a page's debugger when the page changes process, and 36.2 also when it gains a frame. Chromium
 * then sends each unanswered command again. So the code begins by spending a ticket, which only this document has.
 */
async function evaluateOnce(page: Page, js: string, deadline: Deadline): Promise<Evaluation> {
  const ticket = randomUUID();
  await page.run(runtimeScript('grant', ticket));
  if (deadline.passed) throw new Error('The deadline has passed.');
  const firstLine = `if (!${runtimeScript('spend', ticket)}) throw ${JSON.stringify(ticket)};`;
  const result = await evaluate(page.devtools.send, js, deadline, firstLine);
  if (result.kind === 'threw' && result.message === ticket) throw new Error('Electron reconnected the debugger.');
  return result;
}
