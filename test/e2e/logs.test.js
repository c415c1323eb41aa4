import { describe, expect, it } from 'vitest';
import { followEvents } from '../support/events.js';
import { launch, sharedApp } from '../support/launch.js';

const app = sharedApp();

async function loggedBy(run, js, count = 1) {
  const { cursor } = (await app.get('/dev/logs?limit=0')).data;
  await run(js);
  // A window that an earlier test opened may still be logging.
  const entries = async () => (await app.logs(`since=${cursor}`)).filter(({ window = 1 }) => window === 1);
  await expect.poll(async () => (await entries()).length).toBeGreaterThanOrEqual(count);
  return entries();
}

describe.each([
  ['main', (js) => app.inMain(js)],
  ['renderer', (js) => app.inPage(js)],
])('the console of %s', (source, run) => {
  it('is kept with levels, placeholders and objects', async () => {
    const entries = await loggedBy(
      run,
      `console.debug('a'); console.log('%s is %d', 'b', 1, { id: 7, name: 'x' }, [1]); console.warn(new Map([['k', 1]])); console.error(new Error('d'))`,
      4,
    );
    expect(entries).toMatchObject([
      { source, level: 'debug', msg: 'a', seq: expect.any(Number), time: expect.stringMatching(/Z$/) },
      { level: 'info', msg: "b is 1 { id: 7, name: 'x' } [ 1 ]" },
      { level: 'warn', msg: "Map(1) { 'k' => 1 }" },
      { level: 'error', msg: expect.stringMatching(/^Error: d\n +at /) },
    ]);
  });

  it.each([
    [
      `{ status: 500, body: { error: 'quota' } }, [{ id: 1 }]`,
      "{ status: 500, body: { error: 'quota' } } [ { id: 1 } ]",
    ],
    [`{ a: 1, b: 2, c: 3, d: 4, e: -0.5, error: 'quota' }`, "{ a: 1, b: 2, c: 3, d: 4, e: -0.5, error: 'quota' }"],
    [`{ a: { b: { c: { d: { e: { f: 1 } } } } } }`, '{ a: { b: { c: { d: { e: [Object] } } } } }'],
    [
      `new Map([['k', { at: new Date(0), tags: new Set([1n]) }]])`,
      '{ at: 1970-01-01T00:00:00.000Z, tags: Set(1) { 1n } }',
    ],
    [`{ in: new (class Cart { items = [null, undefined] })() }`, '{ in: Cart { items: [ null, undefined ] } }'],
    [`{ in: { get total() { throw new Error('read'); } } }`, '{ in: { total: [Getter] } }'],
    [`((loop) => (loop.self = loop))({ a: {} })`, 'self: [Circular'],
    [`{ text: 'ab'.repeat(100) }`, 'ab'.repeat(100)],
    [`new Proxy({ a: { b: 1 } }, {})`, '{ a: { b: 1 } }'],
    [`new Error('outer', { cause: { why: { deep: 1 } } })`, '{ why: { deep: 1 } }'],
  ])('shows the depths of console.log(%s)', async (args, shown) => {
    expect((await loggedBy(run, `console.log(${args})`))[0].msg).toContain(shown);
  });

  it('shows no value that an object got after the call in place of the one it had', async () => {
    const entries = await loggedBy(run, `{ const job = { step: 1, in: {} }; console.log(job); job.step = 2; }`);
    expect(entries[0].msg).toContain('step: 1');
  });

  it('folds repeats, in effects too, and tells a reader of each one after its cursor', async () => {
    const { cursor } = (await app.get('/dev/logs?limit=0')).data;
    await run(`void (globalThis.thrice = () => { for (const _ of 'abc') console.log('over again'); })`);
    const js = 'thrice()';
    const { effects } = await app.post(`/test/execute?effects=true&process=${source}`, { js });
    expect(effects.logs).toMatchObject([{ times: 3 }]);
    const first = (await app.get(`/dev/logs?since=${cursor}`)).data;
    expect(first.entries).toMatchObject([{ seq: first.cursor, times: 3, firstTime: expect.stringMatching(/Z$/) }]);

    const { events } = await followEvents(app.port, 'only=logs');
    await run(js);
    await expect.poll(() => events.reduce((sum, { data }) => sum + (data.times ?? 1), 0)).toBe(3);
    expect((await app.get(`/dev/logs?since=${first.cursor}`)).data.entries).toMatchObject([{ times: 3 }]);
    expect((await app.get(`/dev/logs?since=${cursor}`)).data.entries).toMatchObject([{ times: 6 }]);
  });

  it('keeps console.dir, console.table and the code of an error', async () => {
    const entries = await loggedBy(
      run,
      `console.dir({ a: 1 }); console.table([{ user: 'ann', password: 'SECRET' }]); console.table({ id: 7, token: 'SECRET' });
      console.error(Object.assign(new Error('failed'), { code: 'E_LAB' }))`,
      4,
    );
    expect(entries[0].msg).toBe('{ a: 1 }');
    expect(entries[2].msg).toContain('7');
    expect(entries[3].msg).toContain("code: 'E_LAB'");
    expect(JSON.stringify(entries)).not.toContain('SECRET');
  });

  it.each([
    `{ password: 'SECRET', tokenCount: 3 }`,
    `{ credentials: new (class Login { name = 'SECRET' })() }`,
    `{ 'API key': 'SECRET\\nSECRET', pin: 'SECRET' }`,
    `new Map([['authorization', 'SECRET']])`,
    `'token=%s', 'SECRET'`,
    `'password:', 'SECRET'`,
    `JSON.stringify({ body: JSON.stringify({ accessToken: 'a "SECRET" b' }) })`,
    `{ body: JSON.stringify({ password: "it's SECRET" }) }`,
    `{ url: 'https://a/' + 'p'.repeat(60) + '?access_token=' + 'SECRET'.repeat(30) }`,
    `Object.assign(new Error('failed'), { config: { headers: { Authorization: 'Bearer SECRET' } } })`,
    `Object.assign(new Error('failed'), { secret: new Uint8Array([77, 77]), credentials: new Map([['a', 'SECRET']]) })`,
    `{ a: { b: { password: 'SECRET', c: [['apiKey', 'SECRET']], d: new Map([['token', 'SECRET']]) } } }`,
    `{ a: { args: ['--token', 'SECRET'], header: { name: 'Authorization', value: 'SECRET' } } }`,
    `new Set([{ password: ['SECRET'] }])`,
    `'API key:', 'SECRET'`,
    `'\\x1b[36mpassword\\x1b[0m=SECRET'`,
    `['run', '--token', 'SECRET']`,
    `Object.entries({ a: 1, password: 'SECRET' })`,
    `{ name: 'Authorization', value: 'SECRET' }`,
    `new URL('https://user:SECRET@host/?token=SECRET')`,
  ])('has no secret after console.log(%s)', async (args) => {
    const [entry] = await loggedBy(run, `console.log(${args})`);
    expect(entry.msg).not.toMatch(/SECRET|77, 77/);
  });
});

it("leaves main's own output and objects as they were", async () => {
  await app.inMain(`var logged = { password: 'plain' }; console.log('untouched', logged)`);
  await app.printed(/untouched { password: 'plain' }/);
  expect(await app.inMain('logged')).toEqual({ password: 'plain' });
});

it("runs no trap of a page's proxy that would leave a mark", async () => {
  const js = `var looks = 0; console.log({ a: 1, in: new Proxy({}, { ownKeys: () => (looks++, []) }) })`;
  expect((await loggedBy(app.inPage, js))[0].msg).toContain('a: 1');
  expect(await app.inPage('looks')).toBe(0);
});

it('survives values that resist being printed', async () => {
  const entries = await loggedBy(
    app.inMain,
    `{ const cycle = { get trap() { throw new Error('read'); } }; cycle.self = cycle; console.log(cycle); }
     console.log('%s', new (class { #text = 'private'; toString() { return this.#text; } })());
     console.log(new Proxy({}, { ownKeys() { throw new Error('trap'); } }));`,
    3,
  );
  expect(entries.map(({ msg }) => msg)).toEqual([expect.stringContaining('[Circular'), 'private', '{}']);
});

it('keeps pino records with their fields, wherever they go', async () => {
  const entries = await loggedBy(
    app.inMain,
    `const pino = require('pino'), nowhere = { write() {} };
     pino(nowhere).child({ part: 'sync' }).warn({ source: 'disk', user: { id: 1, password: 'x' } }, 'saved %d', 2);
     pino({ messageKey: 'message', formatters: { level: (label) => ({ level: label }) } }, nowhere).child({}).error(new Error('bad'));
     pino(nowhere).debug('below its level');`,
    2,
  );
  const own = { seq: expect.any(Number), time: expect.any(String), source: 'main' };
  expect(entries).toEqual([
    { ...own, level: 'warn', msg: 'saved 2', part: 'sync', _source: 'disk', user: { id: 1, password: '[redacted]' } },
    { ...own, level: 'error', msg: 'bad', err: expect.objectContaining({ stack: expect.any(String) }) },
  ]);
});

it.each([
  ['a throw in a page', 'inPage', `setTimeout(() => { throw new Error('page threw'); })`, 'page threw'],
  ['a rejection in a page', 'inPage', `void Promise.reject(new Error('page rejected'))`, 'page rejected'],
  ['a CSP violation', 'inPage', `void (new Image().src = 'blocked.png')`, 'Content Security Policy'],
  ['a rejection in main', 'inMain', `void Promise.reject(new Error('main rejected'))`, 'main rejected'],
  [
    'a throw in main',
    'inMain',
    `process.once('uncaughtException', () => {}); void setTimeout(() => { throw new Error('main threw'); })`,
    'main threw',
  ],
  [
    'a failed load',
    'inMain',
    `void lab.openWindow({ url: 'file:///missing.html' }).catch(() => {})`,
    'ERR_FILE_NOT_FOUND',
  ],
])('keeps %s as an error', async (_name, run, js, text) => {
  await app[run](js);
  await expect.poll(() => app.logs(`level=error&search=${encodeURIComponent(text)}`)).not.toEqual([]);
});

it('keeps what a page logs as it loads, and what a frame in another process logs, once each', async () => {
  await app.inMain(
    `void lab.openWindow({ url: 'data:text/html,<script>console.log("at"+"once")</script><iframe sandbox="allow-scripts" src="data:text/html,<script>console.log(\\'in\\'+\\'frame\\')</script>"></iframe>' })`,
  );
  await expect
    .poll(async () => (await app.logs()).map(({ msg }) => msg).filter((msg) => /^(atonce|inframe)$/.test(msg)))
    .toEqual(['atonce', 'inframe']);
  expect(await app.logs('window=1&search=atonce')).toEqual([]);
});

it("keeps pino fields that look like the entry's own, and a BigInt whole", async () => {
  const [entry] = await loggedBy(
    app.inMain,
    `require('pino')({ write() {} }).info({ time: '12:30', level: 'gold', id: 12345678901234567891n })`,
  );
  expect(entry).toMatchObject({
    level: 'info',
    _level: 'gold',
    _time: '12:30',
    id: { $js: 'BigInt', value: '12345678901234567891' },
  });
});

it('hides what a redacted channel takes and throws', async () => {
  await loggedBy(app.inPage, `void api.invoke('login', ['hunter2'])`, 2);
  expect((await app.invoke('login', 'hunter2')).detail).toBe('wrong: hunter2');
  await app.inMain(`console.log('signing in with', 'hunter2')`);
  for (const path of ['/dev/logs', '/ipc/stats', '/dev/state-full', '/ipc/channels']) {
    expect((await app.get(path)).raw).not.toContain('hunter2');
  }
});

it('filters, and says what a limit or the buffer left out', async () => {
  const flooded = await launch();
  const start = (await flooded.get('/dev/logs')).data.cursor;
  await flooded.inMain(
    `const log = require('pino')({ write() {} }); log.error('early'); for (let n = 1; n <= 6000; n++) log[n % 2 ? 'info' : 'warn']({ n }, 'Line')`,
  );
  const { data } = await flooded.get(`/dev/logs?since=${start}`);
  expect([data.entries.length, data.entries[0].n, data.entries.at(-1).n]).toEqual([100, 5901, 6000]);
  expect(data).toMatchObject({ cursor: start + 6001, dropped: 1001, omitted: 4900 });
  expect(await flooded.logs('level=WARNING&source=Main&search=line+599&limit=2')).toMatchObject([
    { n: 5996 },
    { n: 5998 },
  ]);
  expect((await flooded.get(`/dev/logs?since=${data.cursor}`)).data).toEqual({
    entries: [],
    cursor: data.cursor,
    dropped: 0,
  });
  expect((await flooded.get('/dev/recentErrors-state')).data).toMatchObject([{ msg: 'early' }]);
});

it('keeps the stack of an uncaught DOMException, and what console.dir prints of an object that prints itself', async () => {
  await app.inMain(`console.dir({ kept: 'by dir', [Symbol.for('nodejs.util.inspect.custom')]() {} });
    process.once('uncaughtException', () => {});
    void setImmediate(function giveUp() { throw new DOMException('Gave up.', 'AbortError'); })`);
  await expect.poll(() => app.logs('search=Gave+up')).toMatchObject([{ msg: expect.stringContaining('giveUp') }]);
  expect(await app.logs('source=main&search=kept:+by+dir')).toHaveLength(1);
});
