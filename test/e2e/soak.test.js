// A short run of `npm run soak`, which throws for each promise that is broken.
import { expect, inject, it } from 'vitest';
import { abuse } from '../../soak/abuse.js';
import { flood, FLOOD_KINDS } from '../../soak/floods.js';
import { restarts } from '../../soak/restarts.js';

it('answers numbered calls once each, while pages and clients misbehave', { timeout: 240_000 }, async () => {
  const { outcomes, mishaps } = await abuse(inject('electron'), { calls: 12_000, seed: 1 });
  expect(Object.keys(mishaps)).toHaveLength(12);
  expect(outcomes.answered).toBeGreaterThan(6000);
});

it.each(FLOOD_KINDS)('bounds a flood of %s, and reports what it dropped', async (kind) => {
  const { dropped } = await flood(inject('electron'), { kind, count: 25_000, harness: true });
  expect(dropped).toBeGreaterThanOrEqual(20_000);
});

it('answers steady calls through each kind of restart, crash and freeze', { timeout: 180_000 }, async () => {
  const { replies } = await restarts(inject('electron'), 7);
  const reasons = new Set(replies.map(({ reason }) => reason));
  expect([...reasons]).toEqual(expect.arrayContaining([undefined, 'app-starting', 'app-exited', 'main-blocked']));
});
