import { expect, it } from 'vitest';
import { setAlarm } from '../../src/testing/alarms.ts';
import { now } from '../../src/testing/clock.ts';

it('rings each alarm once, in order and never early, whatever order they were set in', async () => {
  const start = now();
  const rung = [];
  const callOffFar = setAlarm(start + 60_000, () => rung.push('far'));
  for (const ms of [30, 5, 20, -1, 5.5]) setAlarm(start + ms, () => rung.push(now() >= start + ms ? ms : 'early'));
  await expect.poll(() => rung).toEqual([-1, 5, 5.5, 20, 30]);
  callOffFar();
});

it('does not ring one that is called off, even by another that is due with it', async () => {
  const at = now() + 5;
  const rung = [];
  setAlarm(at - 2, () => rung.push('called off'))();
  setAlarm(at, () => callOff());
  const callOff = setAlarm(at, () => rung.push('called off late'));
  setAlarm(at, () => setAlarm(at + 5, () => rung.push('set by another')));
  await expect.poll(() => rung).toEqual(['set by another']);
});
