import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { sharedApp } from '../support/launch.js';

const MIB = 1024 * 1024;
const app = sharedApp();

const nested = (depth) => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;

async function rawExchange(bytes) {
  const socket = connect(app.port, '127.0.0.1');
  socket.write(bytes);
  const [head, body] = (await text(socket)).split('\r\n\r\n');
  return { head, reply: JSON.parse(body) };
}

it.each([
  ['POST', '/ipc/invoke/count', '{toggle:Ctrl+K}', 400, 'It arrived as: {toggle:Ctrl+K}'],
  [
    'POST',
    '/ipc/invoke/count',
    '[1,2]',
    400,
    '{"args":[1,2]}. For one argument that is an array, send {"args":[[1,2]]}',
  ],
  [
    'POST',
    '/ipc/invoke/count',
    '{"args":5}',
    400,
    '{"args":[5]}. To pass the whole object, send {"args":[{"args":5}]}',
  ],
  ['POST', '/ipc/invoke/count', '{"args":[1],"cwd":"/"}', 400, '{"args":[{"args":[1],"cwd":"/"}]}'],
  ['POST', '/ipc/invoke/count', '{"$js":"Mpa","value":[]}', 400, '"Mpa" is not a $js tag'],
  ['POST', '/ipc/invoke/count', '{"$js":"Function","value":"() => 1"}', 400, 'that can be sent'],
  ['POST', '/ipc/invoke/count', '{"id":12345678901234567891}', 400, '"BigInt","value":"12345678901234567891"'],
  ['POST', '/ipc/invoke/count', Buffer.from('\uFEFF{}', 'utf16le'), 400, 'UTF-8'],
  ['POST', '/ipc/invoke/count', nested(201), 413, '200 deep'],
  ['POST', '/ipc/invoke/count?timout=5', undefined, 400, 'Nearest: timeout'],
  ['POST', '/ipc/invoke/count?text=hi', undefined, 400, 'arguments go in the body'],
  ['POST', '/ipc/invoke/count?timeout=soon', undefined, 400, '"timeout" must be a whole number'],
  ['POST', '/ipc/invoke/count?timeout=99999999999', undefined, 400, '"timeout" must be a whole number'],
  ['POST', '/ipc/invoke/count?window=1&window=2', undefined, 400, '"window" is given twice'],
  ['GET', '/ipc/invoke/count', undefined, 400, 'curl -X POST localhost:'],
  ['PUT', '/ipc/stats', undefined, 400, 'takes GET or DELETE'],
  ['GET', '/control/quit', undefined, 400, 'takes POST'],
  ['GET', '/dev/log', undefined, 404, 'Nearest: GET /dev/logs'],
  ['GET', '/dev/logs?level=loud', undefined, 400, 'trace, debug, info'],
  ['GET', '/dev/logs?limit=-1', undefined, 400, '"limit"'],
  ['GET', '/dev/logs?since=999999', undefined, 400, 'restarted'],
  ['GET', '/dev/logs?__proto__=1', undefined, 400, 'no option "__proto__"'],
  ['GET', '/ipc/channels?described=maybe', undefined, 400, 'true or false'],
  ['GET', '/dev/rendrer-state', undefined, 404, 'Nearest: renderer'],
  ['GET', '/dev/state-full?only=app,nope', undefined, 404, '"nope"'],
  ['POST', '/test/execute', undefined, 400, '"js" is missing'],
  ['POST', '/test/execute', '{"code":"1"}', 400, '{"js":"document.title"}'],
  ['POST', '/test/execute', 'document.title', 400, 'text/javascript'],
  ['POST', '/test/execute', '{"js":"1","window":1}', 400, '?window='],
  ['POST', '/control/resize', '{"width":"wide"}', 400, '"width" must be'],
])('%s %s with %s gets %i and advice', async (method, path, body, status, advice) => {
  const reply = await app.http(method, path, body);
  expect(`${reply.detail} ${reply.recovery}`).toContain(advice);
  expect(reply).toMatchObject({ ok: false, reason: expect.any(String), mayHaveRun: false });
  expect([reply.status, await app.inMain('lab.count')]).toEqual([status, 0]);
});

it('answers what is not HTTP with an envelope', async () => {
  const { head, reply } = await rawExchange('GET /a b HTTP/1.1\r\n\r\n');
  expect(head).toMatch(/^HTTP\/1.1 400.*X-Harness-App: lab/s);
  expect(reply.recovery).toContain('percent-encode');
});

it('answers a body that stalls by the deadline', async () => {
  const { reply } = await rawExchange(
    'POST /ipc/invoke/count?timeout=100 HTTP/1.1\r\nHost: localhost:1\r\nConnection: close\r\nContent-Length: 9\r\n\r\n{',
  );
  expect(reply).toMatchObject({ reason: 'timeout', mayHaveRun: false });
});

describe('limits', () => {
  it('admit a body of 32 MiB and a value that is 200 deep', async () => {
    const body = JSON.stringify('x'.repeat(32 * MIB - 2));
    expect((await app.post('/ipc/invoke/echo?timeout=50000', body)).data[0]).toHaveLength(32 * MIB - 2);
    expect((await app.post('/ipc/send/note', nested(200))).ok).toBe(true);
  });

  it.each([
    ['with its length', {}],
    ['in chunks', { 'Transfer-Encoding': 'chunked' }],
  ])('refuse a larger body sent %s', async (_name, headers) => {
    const reply = await app.post('/ipc/invoke/count', Buffer.alloc(32 * MIB + 1, ' '), { headers });
    expect([reply.status, reply.reason]).toEqual([413, 'body-too-large']);
  });

  it('refuse a larger body before it is sent, to a client that asks', async () => {
    const headers = { Expect: '100-continue', 'Content-Length': 33 * MIB };
    const asking = request({ host: '127.0.0.1', port: app.port, method: 'POST', path: '/ipc/invoke/count', headers });
    onTestFinished(() => asking.on('error', () => {}).destroy());
    const first = await Promise.race([once(asking, 'response'), once(asking, 'continue')]);
    expect(first[0]?.statusCode).toBe(413);
  });

  it.each([
    ['long', `'x'.repeat(65 * 2 ** 20)`],
    ['long in bytes only', `'日'.repeat(44 * 2 ** 20)`],
    ['deep', 'Array.from({ length: 300 }).reduce((inner) => [inner], 0)'],
    ['made of shared parts', 'Array.from({ length: 60 }).reduce((inner) => [inner, inner], 0)'],
  ])('refuse a result that is too %s', async (_name, js) => {
    const tooLarge = { code: 'LIMIT_EXCEEDED', mayHaveRun: true };
    expect(await app.post('/ipc/invoke/evaluate?timeout=50000', JSON.stringify(js))).toMatchObject(tooLarge);
    expect(await app.post('/test/execute?process=main&timeout=50000', { js })).toMatchObject(tooLarge);
  });

  it('refuse request 1,001, and count neither a hang-up nor a timeout', async () => {
    const agent = new Agent();
    onTestFinished(() => agent.destroy());
    const hold = (count, timeout) =>
      Array.from({ length: count }, () =>
        app.post(`/ipc/invoke/never?timeout=${timeout}`, undefined, { agent }).catch(() => 'hung up'),
      );

    await Promise.all(hold(200, 100));
    await app.inMain('lab.gates = []');
    for (let batch = 1; batch <= 9; batch++) {
      hold(111, 50_000);
      await expect.poll(async () => app.inMain('lab.gates.length')).toBeGreaterThanOrEqual(batch * 111);
    }
    const refused = await Promise.race(hold(2, 50_000));
    expect([refused.status, refused.code, refused.mayHaveRun]).toEqual([429, 'LIMIT_EXCEEDED', false]);

    agent.destroy();
    await expect.poll(async () => (await app.invoke('echo')).ok).toBe(true);
  });
});

describe('pick and maxBytes', () => {
  const value = { list: [{ id: 'a' }], 'dotted.key': { id: 'b' } };

  it.each([
    ['0.list.0.id', 'a'],
    ['[0].list[0].id', 'a'],
    ['0.dotted.key.id', 'b'],
    ['0.list.length', 1],
  ])('pick=%s', async (path, picked) => {
    expect(await app.post(`/ipc/invoke/echo?pick=${path}`, value)).toMatchObject({
      ok: true,
      data: picked,
      meta: { via: 'bridge' },
    });
  });

  it('a pick that misses says that the call ran, and what is there', async () => {
    expect(await app.post('/ipc/invoke/echo?pick=0.lsit', value)).toMatchObject({
      code: 'NOT_FOUND',
      mayHaveRun: true,
      recovery: expect.stringContaining('Nearest: list'),
      data: [value],
    });
  });

  it('pick leaves a failure whole, and works on fields beside ok', async () => {
    expect((await app.post('/ipc/invoke/throw?pick=a', '"boom"')).detail).toBe('boom');
    expect(await app.get('/ipc/channels?type=receive&pick=channels.0.channel')).toEqual({ ok: true, data: 'pushed' });
  });

  it.each([300, 1000, 20_000])('maxBytes=%i cuts to size and says so', async (maxBytes) => {
    const rows = { rows: Array.from({ length: 5000 }, (_, id) => ({ id, name: 'é'.repeat(10) })) };
    const reply = await app.post(`/ipc/invoke/echo?maxBytes=${maxBytes}`, rows);
    expect(Buffer.byteLength(reply.raw)).toBeLessThanOrEqual(maxBytes);
    expect(reply.data[0].rows[0]).toEqual(rows.rows[0]);
    expect(reply.data[0].rows.at(-1)).toEqual({ $js: 'Cut', omitted: 5001 - reply.data[0].rows.length });
    expect(reply.cut).toContain('maxBytes');
  });

  it('maxBytes cuts a failure too, and leaves a small reply alone', async () => {
    const reply = await app.post('/ipc/invoke/throw?maxBytes=800', JSON.stringify('x'.repeat(50_000)));
    expect([reply.status, reply.code, Buffer.byteLength(reply.raw) <= 800]).toEqual([500, 'RUNTIME', true]);
    expect(await app.post('/ipc/invoke/echo?maxBytes=800', '1')).not.toHaveProperty('cut');
  });
});
