// The two kinds of place that hold stores, behind one interface.
import { Session } from 'node:inspector/promises';
import { setImmediate } from 'node:timers/promises';
import { types } from 'node:util';
import { advice, TIMEOUT } from '../../../shared/advice.js';
import type { Deadline } from '../../../shared/deadline.js';
import { resultTooLarge, timedOut } from '../../../shared/failure.js';
import type { Outcome } from '../../../shared/values/outcome.js';
import { resultOf } from '../../core/debugger/remoteResult.js';
import type { SendCommand } from '../../core/pages/commands.js';
import type { Page } from '../../core/pages/page.js';
import { globalAt, withBuiltIns } from '../../core/pages/scripts.js';
import { runSearch } from './inspectScopes.js';
import READER_SOURCE from './reader.page.js?bundle';
import { READER_KEY, StoreReader, type Reading, type Seed } from './storeReader.js';

const READER = globalAt(READER_KEY);

/** A store that main makes later does not take one of these, so a name never comes to mean another process's store. */
const namesInPages = new Set<string>();

type Method = 'read' | 'remember' | 'compare';

export interface Holder {
  search(isThorough: boolean): Promise<unknown>;
  ask<Name extends Method>(
    method: Name,
    order: Parameters<StoreReader[Name]>[0],
  ): Promise<ReturnType<StoreReader[Name]>>;
}

export function mainHolder(seed: Seed): Holder {
  const reader = new StoreReader(types.isProxy, namesInPages);
  const search = (isThorough: boolean): unknown => reader.search(seed, isThorough);
  Object.defineProperty(globalThis, Symbol.for(READER_KEY), { value: { search }, configurable: true });
  return {
    async search(isThorough) {
      const session = new Session();
      session.connect();
      // A session on this thread answers at once, so the whole search would otherwise be one long task.
      const send = async (method: string, params: object): Promise<unknown> => {
        if (method === 'Runtime.callFunctionOn') await setImmediate();
        return session.post(method, params);
      };
      await runSearch(send as SendCommand, `${READER}.search(${isThorough})`).finally(() => session.disconnect());
    },
    ask: async (method, order) => reader[method](order as never) as never,
  };
}

export function pageHolder(page: Page, deadline: Deadline): Holder {
  const { send } = page.devtools;
  const inTime = <Result>(work: Promise<Result>): Promise<Result> =>
    page.during(work, deadline, () =>
      timedOut(
        `Window ${page.id} had not shown its stores after ${deadline.ms} ms.`,
        advice`Allow more time with ${TIMEOUT}.`,
        false,
      ),
    );
  const evaluate = async (expression: string): Promise<unknown> =>
    resultOf(await send('Runtime.evaluate', { expression, silent: true })).value;

  async function search(isThorough: boolean): Promise<void> {
    const expression = `${READER}?.search(${isThorough}, getEventListeners)`;
    if (await runSearch(send, expression)) return;
    await evaluate(withBuiltIns(READER, READER_SOURCE));
    await runSearch(send, expression);
  }

  return {
    search: (isThorough) => inTime(search(isThorough)),
    async ask(method, order) {
      const text = await inTime(evaluate(`${READER}.ask('${method}', ${JSON.stringify(JSON.stringify(order))})`));
      const outcome = JSON.parse(text as string) as Exclude<Outcome, { kind: 'threw' }>;
      if (outcome.kind === 'too-large') throw resultTooLarge(outcome.excess);
      for (const name of (outcome.value as Partial<Reading> | null)?.names ?? []) namesInPages.add(name);
      return outcome.value as never;
    },
  };
}
