import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../ipc/envelope.js';
import type { Deadline } from '../deadline.js';
import { Failure } from '../failure.js';
import type { Page } from '../pages/page.js';
import { evaluate, type Evaluation } from './evaluate.js';
import { endedByV8, stillRunning } from './executeFailures.js';

/** The protocol reports a lost document first and vaguely. Electron's event, which names the cause, follows. */
const CAUSE_DELAY_MS = 1000;

export function evaluateInPage(page: Page, js: string, deadline: Deadline): Promise<Evaluation> {
  const evaluation = evaluate(page.devtools.send, js, deadline).catch(async (error: unknown) => {
    const ended = endedByV8(error, deadline);
    if (ended) throw ended;
    await delay(CAUSE_DELAY_MS);
    throw new Failure({
      code: 'RUNTIME',
      reason: 'interrupted',
      detail: `The DevTools session with window ${page.id} broke off: ${messageOf(error)}`,
      recovery: 'Check whether the code took effect, and send it again if it did not.',
      mayHaveRun: true,
    });
  });
  return page.during(evaluation, deadline, () => {
    page.markOverdue();
    return stillRunning(deadline.ms);
  });
}
