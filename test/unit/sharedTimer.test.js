import { expect, it } from 'vitest';
import { runAt } from '../../src/shared/sharedTimer.ts';
import { now } from '../../src/shared/clock.ts';

it('rings each alarm once, in order and never early, whatever order they were set in', async () => {
  const start = now();
  const rung = [];
  const callOffFar = runAt(start + 60_000, () => rung.push('far'));
  for (const ms of [30, 5, 20, -1, 5.5]) runAt(start + ms, () => rung.push(now() >= start + ms ? ms : 'early'));
  await expect.poll(() => rung).toEqual([-1, 5, 5.5, 20, 30]);
  callOffFar();
});

it('does not ring one that is called off, even by another that is due with it', async () => {
  const at = now() + 5;
  const rung = [];
  runAt(at - 2, () => rung.push('called off'))();
  runAt(at, () => callOff());
  const callOff = runAt(at, () => rung.push('called off late'));
  runAt(at, () => runAt(at + 5, () => rung.push('set by another')));
  await expect.poll(() => rung).toEqual(['set by another']);
});
