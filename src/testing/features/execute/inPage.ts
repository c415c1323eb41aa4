import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../../ipc/envelope.js';
import { Deadline } from '../../../shared/deadline.js';
import { failed } from '../../../shared/failure.js';
import type { Page } from '../../core/pages/page.js';
import { pageBusy } from '../../core/pages/pageFailures.js';
import type { Pages } from '../../core/pages/pages.js';
import { runtimeScript } from '../../core/pages/scripts.js';
import { evaluate, prepare, type Code, type Evaluation, type Prepared } from './evaluate.js';
import { endedByV8, loopStopped, stillRunning } from './executeFailures.js';

/** The protocol reports a lost document first and vaguely. Electron's event, which names the cause, follows. */
const CAUSE_DELAY_MS = 1000;
const STOP_MS = 300;

/** `ticket` is the request's id. */
export async function evaluateInPage(pages: Pages, page: Page, code: Code, ticket: string): Promise<Evaluation> {
  const { deadline } = code;

  let prepared: Prepared | undefined;
  const evaluation = evaluateOnce(pages, page, code, ticket, (sent) => (prepared = sent)).catch(
    async (error: unknown) => {
      const ended = endedByV8(error);
      if (ended) throw ended;
      await delay(CAUSE_DELAY_MS);
      throw failed(
        'interrupted',
        `The DevTools session with window ${page.id} broke off, and the result is lost: ${messageOf(error)}`,
        'Check whether the code took effect, and send it again if it did not.',
        { mayHaveRun: true },
      );
    },
  );
  const result = page.during(evaluation, deadline, () => {
    page.markOverdue();
    return stillRunning(deadline.ms).with({ busyWindow: page.id });
  });
  await result.catch(() => {});
  if (prepared?.loopsId && (await hasStoppedLoop(page, prepared.loopsId, deadline))) throw loopStopped(deadline.ms);
  return result;
}

/** Only code that has reached its deadline is waited for. A page that stays silent is in the app's own code. */
async function hasStoppedLoop(page: Page, loopsId: string, deadline: Deadline): Promise<boolean> {
  const answer = page.run(runtimeScript('disarmLoops', loopsId)).catch(() => false);
  return deadline.passed && (await new Deadline(STOP_MS).race(answer, () => false)) === true;
}

/**
 * Electron reconnects a page's debugger when the page changes process, and 36.2 also when it gains a frame. Chromium
 * then sends each unanswered command again. So the code begins by spending a ticket, which only this document has.
 */
async function evaluateOnce(
  pages: Pages,
  page: Page,
  code: Code,
  ticket: string,
  onSend: (sent: Prepared) => unknown,
): Promise<Evaluation> {
  for (const prepare of pages.beforeCode) await prepare(page);
  await page.run(runtimeScript('grant', ticket));
  const firstLine = `if (!${runtimeScript('spend', ticket)}) throw ${JSON.stringify(ticket)};`;
  const prepared = await prepare(code, firstLine);
  if (code.deadline.passed) throw pageBusy(page.id, code.deadline.ms);
  onSend(prepared);
  const result = await evaluate(page.devtools.send, prepared, code.inspect);
  if (result.kind === 'threw' && result.message === ticket) throw new Error('Electron reconnected the debugger.');
  return result;
}
