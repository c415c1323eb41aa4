import { afterEach, describe, expect, it } from 'vitest';
import { inRoot } from '../../scripts/lib/paths.js';
import { writeFiles } from '../support/appFolder.js';
import { freePort } from '../support/launch.js';
import { CLIENTS, sharedNetworkApp } from '../support/networkApp.js';

const app = sharedNetworkApp();
const add = (fault) => app.post('/dev/network/faults', fault);
const remove = (query = '') => app.http('DELETE', `/dev/network/faults${query}`);
const faults = async () => (await app.get('/dev/network/faults')).data;
const newest = async () => (await app.network('limit=1')).entries[0];
const REAL = { status: 200, text: 'real' };

afterEach(async () => {
  await remove();
  app.received.length = 0;
});

describe.each(CLIENTS)('%s', (client) => {
  it('fails exactly as it does when nothing listens', async () => {
    const port = await freePort();
    const real = await app.send(client, `http://127.0.0.1:${port}/failing`);
    await add({ url: '/failing', fail: true, times: 1 });
    const faked = await app.send(client, `${app.apiUrl}/failing`);
    expect(JSON.stringify(faked)).toBe(JSON.stringify(real).replaceAll(port, new URL(app.apiUrl).port));
    await expect.poll(newest).toMatchObject({ fault: true, error: expect.stringMatching(/REFUSED/) });
    expect(app.received).not.toContain('/failing');
    expect([await app.send(client, `${app.apiUrl}/failing`), await faults()]).toEqual([REAL, []]);
  });

  it('gets a set reply from an origin with no server, though it needs a preflight', async () => {
    const url = `http://127.0.0.1:${await freePort()}/notes`;
    await add({ url: '/notes', method: 'put', reply: { status: 409, body: { why: 'Größe' } }, times: 1 });
    expect(await app.send(client, `${app.apiUrl}/notes`)).toEqual(REAL);
    const options = { method: 'PUT', headers: { 'x-trace': '1' }, body: 'sent' };
    expect(await app.send(client, url, options)).toEqual({ status: 409, text: '{"why":"Größe"}' });
    await expect
      .poll(async () => (await app.get(`/dev/network/${(await newest()).seq}`)).data)
      .toMatchObject({
        fault: true,
        status: 409,
        request: { body: 'sent' },
        response: { body: { why: 'Größe' } },
      });
  });

  it('is held back as one pending entry, until the fault is removed', async () => {
    await add({ url: '/slow', delayMs: 600_000 });
    const { cursor } = await app.network('limit=0');
    const read = async () => (await app.network(`since=${cursor}`)).entries;
    const sending = app.send(client, `${app.apiUrl}/slow`, { method: 'POST', body: 'late' });
    await expect.poll(faults).toMatchObject([{ holding: 1, hits: 1 }]);
    await expect.poll(read).toMatchObject([{ pending: true, fault: true }]);
    await remove('?url=/slow');
    expect(await sending).toEqual({ status: 200, text: 'late' });
    await expect.poll(read).toMatchObject([{ status: 200 }]);
  });

  it('is offline but for the dev server', async () => {
    await add({ offline: true });
    expect(JSON.stringify(await app.send(client, `${app.apiUrl}/away`))).toMatch(
      /ENETUNREACH|DISCONNECTED|Failed to|"error"}/,
    );
    expect(await app.send(client, `${app.devUrl}/src/module0.js`)).toEqual({ status: 200, text: '' });
    expect(app.received).not.toContain('/away');
  });
});

it('answers for https, with no body where HTTP allows none', async () => {
  const url = `https://127.0.0.1:${await freePort()}/gone`;
  await add({ url: 'https://*/gone', reply: { status: 204, body: 'unsent' }, delayMs: 10 });
  for (const client of CLIENTS)
    expect([client, await app.send(client, url)]).toEqual([client, { status: 204, text: '' }]);
});

it("lets the app's own timeouts end a request that is held back", async () => {
  for (const fault of [{}, { reply: {} }]) {
    await add({ url: '/slow', delayMs: 600_000, ...fault });
    const url = `${app.apiUrl}/slow`;
    expect(await app.send('http', url, { timeout: 30 })).toEqual({ error: 'Error: too slow' });
    const timed = (send) => `${send}('${url}', { signal: AbortSignal.timeout(100) }).catch(({ name }) => name)`;
    const names = [
      app.inMain(timed('fetch')),
      app.inMain(timed(`require('electron').net.fetch`)),
      app.inPage(timed('fetch')),
    ];
    expect(await Promise.all(names)).toEqual(['TimeoutError', 'TimeoutError', 'TimeoutError']);
    const byXhr = `const xhr = new XMLHttpRequest(); xhr.open('GET', '${url}'); xhr.timeout = 100; xhr.send();
      await new Promise((resolve) => (xhr.ontimeout = resolve)); [xhr.readyState, xhr.status]`;
    expect(await app.inPage(byXhr)).toEqual([4, 0]);
    await expect.poll(async () => (await faults()).map(({ holding }) => holding)).toEqual([undefined]);
  }
});

it('fails a request that a redirect leads to', async () => {
  await add({ url: '/arrived', fail: 'ECONNRESET' });
  expect((await app.send('fetch', `${app.apiUrl}/moved`)).cause).toMatchObject({ code: 'ECONNRESET' });
  expect(app.received).not.toContain('/arrived');
});

it('reaches the undici package, and fails a request with a dispatcher of its own', async () => {
  const undici = `require(${JSON.stringify(inRoot('node_modules/undici'))})`;
  await add({ url: '/notes', reply: { status: 418, body: 'set' } });
  const byController = `new Promise((resolve, reject) => {
    const seen = [];
    ${undici}.getGlobalDispatcher().dispatch({ origin: '${app.apiUrl}', path: '/notes', method: 'GET' }, {
      onRequestStart() {},
      onResponseStart: (_controller, status) => seen.push(status),
      onResponseData: (_controller, chunk) => seen.push(String(chunk)),
      onResponseEnd: () => resolve(seen),
      onResponseError: (_controller, error) => reject(error),
    });
  })`;
  expect(await app.inMain(byController)).toEqual([418, 'set']);
  expect(await app.inMain(`(await ${undici}.request('${app.apiUrl}/notes')).body.text()`)).toBe('set');
  await add({ url: '/notes', fail: 'timeout' });
  const ownWay = `${undici}.request('${app.apiUrl}/notes', { dispatcher: new (${undici}.Agent)() }).catch(({ code }) => code)`;
  expect([await app.inMain(ownWay), app.received]).toEqual(['ETIMEDOUT', []]);
});

it('survives a reload and reaches a new window, from the first request, and spares a module of that name', async () => {
  await add({ url: 'page-start', reply: { body: 'set' } });
  expect((await app.post('/ui/hover', { name: 'Sync' })).ok).toBe(true);
  await app.post('/control/reload');
  expect(await app.inPage('atStart')).toEqual({ status: 200, text: 'set' });
  const window = await app.inMain('plain.open()');
  expect(await app.inPage('atStart', window)).toEqual({ status: 200, text: 'set' });
  await app.inMain(`require('electron').webContents.fromId(${window}).close()`);
});

it('tells a page that it is offline, also after a reload', async () => {
  await app.inPage(
    `window.heard = []; for (const type of ['offline', 'online']) addEventListener(type, () => heard.push(type))`,
  );
  await add({ offline: true });
  expect(await app.inPage('[heard, navigator.onLine]')).toEqual([['offline'], false]);
  expect(await app.inMain(`require('electron').net.isOnline()`)).toBe(false);
  await app.post('/control/reload');
  expect(await app.inPage('[wasOnline, await atStart]')).toEqual([false, { error: 'TypeError: Failed to fetch' }]);
  await remove('?offline');
  expect(await app.inPage(`Object.hasOwn(navigator, 'onLine')`)).toBe(false);
  expect(await app.send('page fetch', app.apiUrl)).toEqual(REAL);
});

it('answers a page from a file with no isolation, and shows that in the effects of its code', async () => {
  await writeFiles(app.folder, { 'free.html': '<title>Free</title>' });
  const window = await app.open('openWindow', { page: 'free.html', webPreferences: { contextIsolation: false } });
  await add({ url: '/notes', reply: { status: 201, headers: { 'X-Total': 7 } } });
  const js = `const reply = await fetch('${app.apiUrl}/notes', { method: 'DELETE', credentials: 'include' });
    [reply.status, reply.url, reply.headers.get('x-total')]`;
  expect(await app.post(`/test/execute?effects=true&window=${window}`, { js })).toMatchObject({
    data: [201, `${app.apiUrl}/notes`, '7'],
    effects: { io: [{ method: 'DELETE', status: 201, fault: true }] },
  });
  await app.inMain(`require('electron').webContents.fromId(${window}).close()`);
});

it('leaves nothing in the next document once the last fault is gone', async () => {
  await add({ offline: true });
  await remove();
  await app.post('/control/reload');
  const traces = `Reflect.ownKeys(window).map(String).filter((key) => /network/i.test(key) && /harness/i.test(key))`;
  expect(await app.inPage(`[${traces}, await atStart]`)).toEqual([[], REAL]);
});

it('fails none of the requests that it is not meant for', async () => {
  await add({ url: '/failing', fail: true });
  const statuses = await app.inPage(`const statuses = [];
    while (statuses.length < 30) statuses.push((await clients['page fetch']('${app.apiUrl}/other')).status);
    statuses`);
  expect(statuses).toEqual(Array(30).fill(200));
});

it('reaches what is not fetch or XMLHttpRequest, or says that it does not', async () => {
  await add({ url: '/arrived', fail: true });
  const { hint = '' } = (await add({ url: 'lazy.js', fail: true })).data;
  const outcomes = await app.inPage(`[await import('/src/lazy.js').then(() => 'loaded', () => 'failed'),
    await fetch('${app.apiUrl}/moved').then(() => 'loaded', () => 'failed')]`);
  expect(outcomes).toEqual(Array(2).fill(hint.includes('XMLHttpRequest only') ? 'loaded' : 'failed'));
});

it("leaves the app's webRequest listener at work", async () => {
  const listen = (listener) =>
    app.inMain(`require('electron').session.defaultSession.webRequest.onBeforeRequest(${listener})`);
  await listen(`({ url }, done) => done({ cancel: url.endsWith('/banned') })`);
  await app.post('/control/reload');
  await add({ url: '/notes', reply: { body: 'set' } });
  expect(await app.send('page fetch', `${app.apiUrl}/notes`)).toEqual({ status: 200, text: 'set' });
  expect(await app.send('page fetch', `${app.apiUrl}/banned`)).toHaveProperty('error');
  await listen(null);
});

it('shows in /health, and on the reply of a call that it has failed', async () => {
  await add({ url: '/notes?token=LEAK', fail: 'dns', times: 2 });
  const fault = { url: '/notes?token=[redacted]', fail: 'dns', times: 2, left: 1, hits: 1 };
  expect(await app.invoke('load', `${app.apiUrl}/notes?token=LEAK`)).toMatchObject({
    recovery: expect.stringContaining('DELETE /dev/network/faults'),
    meta: { networkFault: fault },
  });
  expect((await app.get('/health')).data.networkFaults).toEqual([fault]);
  expect((await remove('?url=/other')).reason).toBe('no-fault');
  await remove();
  expect((await app.get('/health')).data).not.toHaveProperty('networkFaults');
});

it.each([
  [{ url: '/a' }, 'would do nothing'],
  [{ delayMs: 5 }, 'give "*"'],
  [{ url: '/a', fail: true, reply: {} }, 'cannot both'],
  [{ url: '/a', fail: 500 }, 'use reply'],
  [{ url: '/a', reply: [] }, 'must be an object'],
  [{ url: '/a', reply: { notes: [] } }, 'no "notes"'],
  [{ url: '/a', reply: { status: 99 } }, '200 to 599'],
  [{ url: '/a', reply: { headers: { a: 'b\r\nc: d' } } }, 'does not allow'],
  [{ url: '/a', offline: true }, 'every address'],
  [{ offline: false }, 'DELETE /dev/network/faults'],
])('refuses %j', async (fault, cause) => {
  const { detail, recovery } = await add(fault);
  expect([`${detail} ${recovery}`, await faults()]).toEqual([expect.stringContaining(cause), []]);
});
