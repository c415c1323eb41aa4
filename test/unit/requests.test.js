import { setImmediate as nextTurn } from 'node:timers/promises';
import { afterEach, expect, it, vi } from 'vitest';
import { Deadline } from '../../src/shared/deadline.ts';
import { conflict, withMeta } from '../../src/shared/failure.ts';
import { Requests } from '../../src/testing/core/requests/requests.ts';
import { coreLogic, newRequest } from '../support/scopes.js';

const OK = { ok: true, data: 1 };
const clash = () => conflict('clash', 'It clashed.', 'Try again.');

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

/** Moves the harness's clock and the timers on. */
function fakeTime() {
  vi.useFakeTimers();
  const start = Date.now();
  vi.spyOn(process, 'uptime').mockImplementation(() => (Date.now() - start) / 1000);
  return (ms) => vi.advanceTimersByTime(ms);
}

it('runs the hooks around the work, the first outermost, and annotates last', async () => {
  const { requests } = coreLogic();
  const steps = [];
  for (const name of ['outer', 'inner']) {
    requests.use(async ({ input }, _scope, next) => {
      steps.push(`${name} ${input.word}`);
      const reply = await next();
      steps.push(`/${name}`);
      return reply;
    });
  }
  requests.annotate((reply) => withMeta(reply, { steps: steps.length }));
  const reply = await requests.run(newRequest({ word: 'a' }), async () => (steps.push('work'), OK));
  expect(steps).toEqual(['outer a', 'inner a', 'work', '/inner', '/outer']);
  expect(reply).toEqual({ ...OK, meta: { steps: 5 } });
});

it('hands a failure to the hooks as a reply, once it has been explained', async () => {
  const requests = new Requests(async (failure) => failure.with({ detail: 'Explained.' }));
  requests.use(async (_request, _scope, next) => ({ ...(await next()), seen: true }));
  const reply = await requests.run(newRequest(), () => Promise.reject(clash()));
  expect(reply).toMatchObject({ ok: false, reason: 'clash', detail: 'Explained.', mayHaveRun: false, seen: true });
  expect(await requests.run(newRequest(), () => Promise.reject(new TypeError()))).toMatchObject({ reason: 'internal' });
});

it('answers with a failure that could not be thrown, and says that the work may have run', async () => {
  const reply = await coreLogic().requests.run(newRequest(), async (scope) => ((scope.failure = clash()), OK));
  expect(reply).toMatchObject({ reason: 'clash', mayHaveRun: true });
});

it("keeps each feature's data apart, for each request, and none after the reply", async () => {
  const { open } = coreLogic();
  const [first, second] = [open(), open()];
  const [mine, yours] = [() => [], () => []];
  first.scope.data(mine).push(1);
  expect([first.scope.data(mine), first.scope.data(yours), second.scope.data(mine)]).toEqual([[1], [], []]);
  await first.answer();
  first.scope.data(mine).push(2);
  expect(first.scope.data(mine)).toEqual([]);
});

it('ends the parts of a request with it', async () => {
  const { open, requests } = coreLogic();
  const { scope, answer } = open();
  const part = requests.partOf(scope);
  expect([part.parent, requests.underWay()]).toEqual([scope, [scope, part]]);
  await answer();
  expect(requests.underWay()).toEqual([]);
});

it('follows each request through async work, with no stronger tie than it was given', async () => {
  const { open, requests } = coreLogic();
  const [one, other] = [open().scope, open().scope];
  const ties = () => nextTurn().then(() => ['suspected', 'adopted', 'traced'].map((tie) => requests.current(tie)?.id));
  expect(await Promise.all([requests.within(one, ties), requests.within(other, ties, 'adopted'), ties()])).toEqual([
    [one.id, one.id, one.id],
    [other.id, other.id, undefined],
    [undefined, undefined, undefined],
  ]);
});

it('puts nothing down to a caller who has hung up', () => {
  const { open, requests } = coreLogic();
  const { scope, deadline } = open();
  deadline.hasHungUp = true;
  expect(requests.within(scope, () => requests.current('suspected'))).toBe(undefined);
});

it('knows whose error has left its context', () => {
  const { open, requests } = coreLogic();
  const { scope } = open();
  const error = new Error();
  const throwing = () => {
    throw error;
  };
  expect(() => requests.within(scope, throwing)).toThrow(error);
  expect([requests.throwerOf(error)?.scope, requests.throwerOf(error)]).toEqual([scope, undefined]);
});

it('forgets a request 10 s after its reply, later while its handler runs, and then switches off', async () => {
  const pass = fakeTime();
  const { open, requests } = coreLogic();
  const [plain, busy, finished] = [open(), open(), open()];
  const release = busy.scope.hold();
  finished.scope.mayRecur = false;
  await Promise.all([plain.answer(), busy.answer(), finished.answer()]);
  const known = () => [plain, busy, finished].map(({ scope }) => requests.byId(scope.id) === scope);
  pass(9000);
  expect(known()).toEqual([true, true, false]);
  pass(3000);
  expect([known(), requests.isActive]).toEqual([[false, true, false], true]);
  release();
  pass(1000);
  expect([known(), requests.isActive]).toEqual([[false, false, false], false]);
});

it('is idle once the last hold has gone', async () => {
  const { scope } = coreLogic().open();
  const [first, second] = [scope.hold(), scope.hold()];
  const onIdle = vi.fn();
  const idle = scope.untilIdle(new Deadline(60_000)).then(onIdle);
  first();
  await nextTurn();
  expect(onIdle).not.toHaveBeenCalled();
  second();
  await idle;
  expect(scope.isBusy).toBe(false);
});
