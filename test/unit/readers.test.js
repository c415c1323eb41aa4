import { afterEach, expect, it, vi } from 'vitest';
import { sentences, stringifyFor, tip } from '../../src/shared/advice.ts';
import { Readers } from '../../src/testing/core/routing/readers.ts';

afterEach(() => vi.useRealTimers());

const hintFor = (readers, request, hint) => JSON.parse(stringifyFor(readers.of(request), { hint })).hint;

it('gives a tip once to each reader, again after five minutes, and always to the Node client', () => {
  vi.useFakeTimers();
  const readers = new Readers([]);
  const read = (request) => hintFor(readers, request, tip('A tip.'));
  const [curl, browser, client] = [{ userAgent: 'curl' }, { userAgent: 'Mozilla' }, { caller: 'client' }];
  expect([curl, curl, browser, client, client].map(read)).toEqual(['A tip.', undefined, 'A tip.', 'A tip.', 'A tip.']);
  vi.advanceTimersByTime(299_000);
  expect(read(curl)).toBeUndefined();
  vi.advanceTimersByTime(2000);
  expect(read(curl)).toBe('A tip.');
});

it('keeps the warnings around a tip that is left out', () => {
  const readers = new Readers([]);
  const read = () => hintFor(readers, {}, sentences(tip('A.'), 'B.', tip('C.'), 'D.', tip('E.')));
  expect([read(), read()]).toEqual(['A. B. C. D. E.', 'B. D.']);
});
