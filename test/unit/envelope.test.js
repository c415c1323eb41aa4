import { describe, expect, it } from 'vitest';
import { toEnvelope } from '../../src/ipc/envelope.ts';
import { defineChannels, fail, ok } from '../../src/ipc/index.ts';

describe('toEnvelope', () => {
  it.each([ok(1), ok(ok(1)), fail('CONFLICT', 'why', { recovery: 'do', data: 0 })])('keeps %j', (envelope) => {
    expect(toEnvelope(envelope)).toEqual(envelope);
  });

  it.each([
    [null],
    [[1]],
    [{ ok: 1, data: 2 }],
    [new Response()],
    [{ ok: true, data: 1, detail: 'extra' }],
    [{ ok: false }],
    [{ ok: false, code: 'toString', detail: 'why' }],
    [{ ok: false, code: 'RUNTIME', detail: { structured: true } }],
    [{ ok: false, code: 'RUNTIME', detail: 'why', retry: true }],
  ])('puts %j whole under data', (value) => {
    expect(toEnvelope(value)).toEqual({ ok: true, data: value });
  });
});

it('fail always has a recovery, and refuses an unknown code', () => {
  expect(fail('NOT_FOUND', 'why', { recovery: '' }).recovery).toMatch(/^Check/);
  expect(() => fail('ENOENT', 'why')).toThrow('"ENOENT" is not one of VALIDATION');
});

it('defineChannels fills in missing lists, and names a mistake', () => {
  expect(defineChannels({ send: ['a'] })).toEqual({ invoke: [], send: ['a'], receive: [] });
  expect(() => defineChannels({ recieve: [] })).toThrow('"recieve" is not a channel type');
  expect(() => defineChannels({ invoke: 'a' })).toThrow('"invoke" must be an array');
});
