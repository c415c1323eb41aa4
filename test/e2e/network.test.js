import { describe, expect, it } from 'vitest';
import { connect } from '../../dist/testing/client.mjs';
import { freePort } from '../support/launch.js';
import { CLIENTS, MAIN_CLIENTS, MODULES, sharedNetworkApp } from '../support/networkApp.js';

const app = sharedNetworkApp({ modules: MODULES });
const processOf = (client) => (client.startsWith('page') ? 'renderer' : 'main');

/** Sends one request, and gives what the app got, and the entries that it made. */
async function sent(client, url, options) {
  const { cursor } = await app.network('limit=0');
  const got = await app.send(client, url.replace(/^\//, `${app.apiUrl}/`), options ?? {});
  const read = async () => (await app.network(`since=${cursor}`)).entries;
  await expect.poll(async () => (await read()).every(({ pending }) => !pending)).toBe(true);
  const entries = await read();
  return { got, entries, detail: (query = '') => app.get(`/dev/network/${entries[0].seq}${query}`) };
}

it('has the requests from before anyone asked, without the modules, and says what it did not see of them', async () => {
  await expect.poll(() => app.received).toContain('/page-start');
  await expect
    .poll(async () =>
      (await app.network()).entries.map(({ process, method, url, status }) => [process, method, url, status]),
    )
    .toEqual([
      ['main', 'GET', `${app.apiUrl}/main-start`, 200],
      ['renderer', undefined, `${app.apiUrl}/page-start`, 200],
    ]);
  expect((await app.network()).unwatched).toContain('no method');
  expect((await app.get('/dev/network/1')).data).toMatchObject({
    response: { headers: { 'content-length': '4' }, omitted: 'not-kept' },
    hint: expect.stringContaining('not being kept yet'),
  });
});

describe.each(CLIENTS)('%s', (client) => {
  it('is one entry, with its headers and bodies masked', async () => {
    const body = JSON.stringify({ user: 'ann', password: 'LEAK' });
    const headers = { 'content-type': 'application/json', authorization: 'Basic LEAK', 'x-trace': 'seven' };
    const query = `status=201&token=LEAK&key=${'LEAK'.repeat(5)}`;
    const { got, entries, detail } = await sent(client, `/echo?${query}`, { method: 'PUT', headers, body });
    expect(got).toEqual({ status: 201, text: body });
    const url = `${app.apiUrl}/echo?status=201&token=[redacted]&key=[redacted]`;
    expect(entries).toMatchObject([
      { process: processOf(client), method: 'PUT', url, status: 201, ms: expect.any(Number) },
    ]);
    const shown = { user: 'ann', password: '[redacted]' };
    await expect
      .poll(async () => (await detail()).data)
      .toMatchObject({
        request: { headers: { authorization: '[redacted]', 'x-trace': 'seven' }, body: shown, bytes: body.length },
        response: { headers: { 'content-length': String(body.length) }, body: shown },
      });
    expect([(await detail()).raw.includes('LEAK'), (await app.network('search=leak')).entries]).toEqual([false, []]);
  });

  it('names the cause of a failure', async () => {
    const { got, entries } = await sent(client, `http://127.0.0.1:${await freePort()}/`);
    expect([got.error !== undefined, entries]).toMatchObject([
      true,
      [{ error: expect.stringMatching(/CONN\w*REFUSED/) }],
    ]);
  });

  it('leaves a large body to the app, and keeps its start', async () => {
    const { got, detail } = await sent(client, '/large');
    expect(got.text === 'é'.repeat(500_000)).toBe(true);
    await expect.poll(async () => (await detail()).data.response).toMatchObject({ bytes: 1e6, omitted: 'shortened' });
    expect((await detail()).raw.length).toBeLessThan(4000);
    expect((await detail('?pick=response.body')).data).toBe(`${'é'.repeat(32_768)}…`);
  });

  it('shows a compressed body, and no binary one', async () => {
    const [zipped, image] = [await sent(client, '/zipped'), await sent(client, '/image')];
    await expect.poll(async () => (await zipped.detail()).data.response.body).toEqual({ zipped: true });
    await expect.poll(async () => (await image.detail()).data.response).toMatchObject({ bytes: 3, omitted: 'binary' });
  });
});

it('masks the fields of a form', async () => {
  const { cursor } = await app.network('limit=0');
  await app.inMain(`const form = new FormData(); form.set('password', 'LEAK'); form.set('note', 'plain');
    await (await fetch('${app.apiUrl}/form', { method: 'POST', body: form })).text()`);
  const { body } = (await app.get(`/dev/network/${cursor + 1}`)).data.request;
  expect([body.includes('LEAK'), body.includes('plain')]).toEqual([false, true]);
});

it.each(['fetch', 'net.fetch', 'page fetch'])('lists each step of a redirect by %s', async (client) => {
  const { entries } = await sent(client, '/moved');
  expect(entries.map(({ url, status }) => [url.slice(app.apiUrl.length), status])).toEqual([
    ['/moved', 302],
    ['/arrived', 200],
  ]);
});

it('says that CORS has stopped a request', async () => {
  expect((await sent('page fetch', '/closed')).entries).toMatchObject([{ error: expect.stringContaining('CORS') }]);
});

it('pages and filters as the trace does', async () => {
  const { cursor } = await app.network('limit=0');
  for (const status of [200, 404, 500]) await app.send('fetch', `${app.apiUrl}/paged?status=${status}`);
  const statuses = async (query) => (await app.network(`since=${cursor}&${query}`)).entries.map(({ status }) => status);
  expect(await statuses('errors')).toEqual([404, 500]);
  expect(await statuses('search=PAGED+get+404')).toEqual([404]);
  expect(await statuses('window=1')).toEqual([]);
  expect(await app.network(`since=${cursor}&limit=1`)).toMatchObject({ cursor: cursor + 3, dropped: 0, omitted: 2 });
  expect((await app.get('/dev/network/99999')).reason).toBe('no-entry');
  expect((await app.get('/dev/network/first')).detail).toContain('whole number');
  const client = await connect({ port: app.port });
  expect(await client.networkEntry(cursor + 2)).toMatchObject({ status: 404, response: { body: 'real' } });
});

it("lists a page's own file only if it fails, and ends what a reload leaves pending", async () => {
  const { cursor } = await app.network('limit=0');
  const read = async () => (await app.network(`since=${cursor}`)).entries;
  await app.inPage(`void fetch('${app.apiUrl}/never'); await import('/src/missing.js').catch(() => {})`);
  await expect.poll(read).toMatchObject([{ pending: true }, { type: 'script', status: 404 }]);
  await app.inPage(`location.search = '?modules=20'`).catch(() => {});
  await expect
    .poll(read)
    .toMatchObject([{ error: 'aborted' }, {}, { method: 'GET', url: `${app.apiUrl}/page-start`, status: 200 }]);
});

it("keeps the harness's own requests for source maps out", async () => {
  const { cursor } = await app.network('limit=0');
  app.served.length = 0;
  await app.post('/test/execute', { js: `clients['page xhr']('', null)` });
  expect([app.served, (await app.network(`since=${cursor}`)).entries]).toEqual([['/src/page-start.js'], []]);
});

describe('effects.io', () => {
  const urlsOf = ({ effects }) => effects.io?.map(({ url }) => url.slice(app.apiUrl.length));

  it('gives each of twenty concurrent calls its own request', async () => {
    const replies = await Promise.all(
      Array.from({ length: 20 }, (_, index) =>
        app.post('/ipc/invoke/send?effects=true', { args: [MAIN_CLIENTS[index % 5], `${app.apiUrl}/${index}`] }),
      ),
    );
    expect(replies.map(urlsOf)).toEqual(replies.map((_, index) => [`/${index}`]));
    expect(replies[0].effects.io).toMatchObject([{ kind: 'http', process: 'main', method: 'GET', status: 200 }]);
  });

  it('does so in a page too', async () => {
    const replies = await Promise.all(
      Array.from({ length: 20 }, (_, index) =>
        app.post('/test/execute?effects=true', { js: `clients['page fetch']('${app.apiUrl}/${index}')` }),
      ),
    );
    expect(replies.map(urlsOf)).toEqual(replies.map((_, index) => [`/${index}`]));
  });

  it("has a click's requests one after the other, and not the page's polling", async () => {
    await app.inPage(`void (window.polling = setInterval(() => fetch('${app.apiUrl}/poll'), 20))`);
    await expect.poll(() => app.received.filter((url) => url === '/poll').length).toBeGreaterThan(4);
    const reply = await app.post('/ui/click?settle=1000', { name: 'Sync' });
    await app.inPage('clearInterval(polling)');
    expect(urlsOf(reply)).toEqual(['/first', '/second']);
  });
});

it('says that it does not see into workers and utility processes', async () => {
  await app.inPage(`void (window.worker = new Worker('/src/worker.js'))`);
  await app.inMain(`require('fs').writeFileSync('idle.cjs', 'setInterval(() => {}, 1000)');
    void require('electron').utilityProcess.fork('idle.cjs')`);
  await expect.poll(async () => (await app.network('limit=0')).unwatched).toMatch(/web workers and utility processes/);
});

it("keeps a body's long ids whole, by an address with a slash at its end", async () => {
  const { detail } = await sent('fetch', '/echo', { method: 'POST', body: '{"id":1234567890123456789}' });
  expect((await detail('/')).data.response.body).toEqual({ id: { $js: 'BigInt', value: '1234567890123456789' } });
});

it('tells a reply that the server has cut from one that the app has given up', async () => {
  const errorOf = async (path, onReply) => {
    const { cursor } = await app.network('limit=0');
    await app.inMain(
      `await new Promise((resolve) => require('http').get('${app.apiUrl}${path}', (reply) => reply.on('close', resolve).on('error', () => {}).${onReply}()))`,
    );
    return (await app.network(`since=${cursor}`)).entries[0].error;
  };
  expect([await errorOf('/cut', 'resume'), await errorOf('/large', 'destroy')]).toEqual([
    expect.stringContaining('server closed'),
    'aborted',
  ]);
});
