import { expect, it, onTestFinished } from 'vitest';
import { Deadline } from '../../src/shared/deadline.ts';
import { withWindowLock } from '../../src/testing/features/ui/windowLock.ts';

const NEVER = new Promise(() => {});
const long = () => new Deadline(60_000);

it('gives the result of work that is in time, and otherwise nothing or the failure', async () => {
  const late = () => new RangeError();
  expect(await Promise.all([long().wait(Promise.resolve(1)), long().enforce(Promise.resolve(2), late)])).toEqual([
    1, 2,
  ]);
  expect(await new Deadline(1).wait(NEVER)).toBe(undefined);
  await expect(new Deadline(1).enforce(NEVER, late)).rejects.toThrow(RangeError);
});

it('has no time left for a part of a request that is over', () => {
  const deadline = long();
  expect([deadline.within(5).ms, deadline.within(1e6).ms <= 60_000]).toEqual([5, true]);
  deadline.abandon();
  expect([deadline.passed, deadline.within(5).passed, deadline.atLeast(500).ms]).toEqual([true, true, 500]);
});

it("a page's lock goes to one at a time, and never to one that has given up", async () => {
  const [page, other, steps] = [{}, {}, []];
  const first = Promise.withResolvers();
  onTestFinished(first.resolve);
  const holding = withWindowLock(page, long(), () => first.promise.then(() => steps.push('first')));
  const impatient = withWindowLock(page, new Deadline(1), async () => steps.push('impatient'));
  const patient = withWindowLock(page, long(), async () => steps.push('patient'));
  await withWindowLock(other, long(), async () => steps.push('other page'));
  await expect(impatient).rejects.toMatchObject({ reply: { reason: 'timeout', mayHaveRun: false } });
  first.resolve();
  await Promise.all([holding, patient]);
  expect(steps).toEqual(['other page', 'first', 'patient']);
});
