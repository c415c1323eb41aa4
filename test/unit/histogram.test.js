import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Histogram } from '../../src/testing/features/stats/histogram.ts';
import { SEED } from '../support/arbitraries.js';

it('gives percentiles within 4% of the exact ones', () => {
  const durations = fc.array(fc.double({ min: 0.001, max: 3_600_000, noNaN: true }), { minLength: 1, size: 'medium' });
  fc.assert(
    fc.property(durations, fc.constantFrom(50, 95, 99), (samples, percent) => {
      const histogram = new Histogram();
      for (const ms of samples) histogram.record(ms);
      const exact = samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * percent) / 100) - 1];
      expect(Math.abs(histogram.percentile(percent) / exact - 1)).toBeLessThanOrEqual(0.04);
      expect(histogram.max).toBe(Math.max(...samples));
    }),
    { seed: SEED, numRuns: 500 },
  );
});
