import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { advice, mention } from '../../src/shared/advice.ts';
import { conflict } from '../../src/shared/failure.ts';
import { integer, text } from '../../src/testing/core/routing/inputs.ts';
import { addedFields, defineRoute, featureRoutes, routeTable } from '../../src/testing/core/routing/route.ts';
import { render } from '../../src/shared/render.ts';
import { readCommonOptions, readInput } from '../../src/testing/http/requestInput.ts';
import { Router } from '../../src/testing/http/router.ts';

const output = z.object({ own: z.number() });
const list = defineRoute('GET /notes', { name: 'notes', output });
const input = z.object({ title: text(), count: integer(1).default(1) });
const add = defineRoute('POST /notes/TITLE', { name: 'add', input, output, runsAppCode: true });

it("gives a feature's additions to the routes that they apply to, and to no other", () => {
  const addition = {
    appliesTo: (route) => route.runsAppCode,
    input: { times: integer(1).optional() },
    output: { added: z.number() },
    beside: { notes: z.string() },
    read: () => ({ added: 1 }),
  };
  const { routes, features } = routeTable([featureRoutes('a', [list, add]), featureRoutes('b', [], [addition])]);
  const keysOf = (route) => [route.input.shape, route.output.shape, route.beside ?? {}].map(Object.keys);
  expect(routes.map(keysOf)).toEqual([
    [[], ['own'], []],
    [['title', 'count', 'times'], ['own', 'added'], ['notes']],
  ]);
  expect([routes.map((route) => addedFields({ route })), features]).toEqual([
    [{}, { added: 1 }],
    ['a', 'b'],
  ]);
});

describe('a request', () => {
  function read(line, body = '') {
    try {
      const match = new Router([list, add]).match(...line.split(' '), { port: 3010 });
      return { name: match.route.name, ...readCommonOptions(match), ...readInput(match, body) };
    } catch (error) {
      return error.reply.reason;
    }
  }

  it.each([
    ['GET /notes/', '', { name: 'notes' }],
    ['HEAD //notes?timeout=5', '', { name: 'notes', timeout: 5 }],
    ['POST /notes/a%20b/../c?count=2', '', { name: 'add', title: 'a b/../c', count: 2 }],
    ['POST /notes/a?count=2', '{"count":2}', { name: 'add', title: 'a', count: 2 }],
    ['POST /notes/a?count=2', '{"count":3}', 'bad-option'],
    ['POST /notes/a', '{"timeout":3}', 'bad-option'],
    ['POST /notes/a?count=0', '', 'bad-option'],
    ['POST /notes/a?cuont=1', '', 'unknown-option'],
    ['POST /notes/a', '{count:1}', 'bad-json'],
    ['DELETE /notes', '', 'wrong-method'],
    ['GET /nodes', '', 'unknown-route'],
  ])('%s %s is read as %j', (line, body, expected) => {
    expect(read(line, body)).toEqual(expected);
  });
});

describe('a reply', () => {
  const reply = { ok: true, data: { a: [1, 2] } };

  it.each([
    [undefined, {}, reply],
    ['fields', {}, { ok: true, a: [1, 2] }],
    ['fields', { pick: 'a.1' }, { ok: true, data: 2 }],
    ['document', {}, { a: [1, 2] }],
    ['document', { pick: 'a' }, { ok: true, data: [1, 2] }],
  ])('of a route that answers with %s, with %j, is %j', (answers, options, expected) => {
    expect(JSON.parse(render(reply, { ...options, route: { answers } }).body)).toEqual(expected);
  });

  it('is JSON if a route for a picture has failed, and is worded for its reader before it is cut', () => {
    const failure = conflict('clash', 'x'.repeat(5000), advice`See ${mention('GET /notes')}.`).reply;
    const options = { route: { answers: 'image' }, reader: { caller: 'mcp', routes: [list] }, maxBytes: 400 };
    const { status, type, body } = render(failure, options);
    expect([status, type, JSON.parse(body).recovery]).toEqual([409, undefined, 'See the read tool {"route":"notes"}.']);
    expect(body.length).toBeLessThanOrEqual(400);
  });
});
