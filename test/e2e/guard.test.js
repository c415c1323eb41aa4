import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { launch, sharedApp, withMain } from '../support/launch.js';
import { hasIpv6, LISTENING, localServer } from '../support/network.js';
import { runApp } from '../support/run.js';

const app = sharedApp({ files: { 'open.html': '<title>No CSP</title>' } });

const canSwitchUser = process.platform === 'linux' && process.getuid() === 0;
const NOBODY = 65_534;

async function curlAsNobody(...args) {
  const { stdout } = await promisify(execFile)('curl', ['-q', '-s', ...args], { uid: NOBODY, gid: NOBODY, cwd: '/' });
  return JSON.parse(stdout);
}

describe('forged headers', () => {
  it.each([
    [{ Host: 'evil.example:3010' }],
    [{ Host: 'localhost.evil.example:3010' }],
    [{ Host: 'evil.localhost:3010' }],
    [{ Host: 'localhost' }],
    [{ Host: '0.0.0.0:3010' }],
    [{ Origin: 'null' }],
    [{ Origin: '' }],
    [{ Origin: 'http://localhost:1', Host: 'localhost:1' }],
    [{ 'Sec-Fetch-Site': 'cross-site' }],
    [{ 'Sec-Fetch-Site': 'same-site' }],
    [{ 'Sec-Fetch-Site': 'none' }],
    [{ 'Sec-Fetch-Site': 'same-origin', Origin: 'http://localhost:2', Host: 'localhost:1' }],
  ])('%j is refused', async (headers) => {
    const reply = await app.post('/ipc/invoke/count', undefined, { headers });
    expect([reply.status, reply.code, reply.headers['x-harness-app']]).toEqual([403, 'UNAUTHORIZED', 'lab']);
    expect(Object.keys(reply.headers).filter((name) => name.startsWith('access-control'))).toEqual([]);
    expect(await app.inMain('lab.count')).toBe(0);
  });

  it('a request with no Host is refused', async () => {
    expect((await app.get('/health', { setHost: false })).reason).toBe('bad-host');
  });

  it.each([
    ['GET', '/health', { 'Sec-Fetch-Site': 'none' }],
    ['POST', '/ipc/invoke/echo', { 'Sec-Fetch-Mode': 'cors' }],
    ['POST', '/ipc/invoke/echo', { Host: '[::1]:8080' }],
    [
      'POST',
      '/ipc/invoke/echo',
      { 'Sec-Fetch-Site': 'same-origin', Origin: 'http://localhost:1', Host: 'localhost:1' },
    ],
  ])('%s %s with %j gets in', async (method, path, headers) => {
    expect((await app.http(method, path, undefined, { headers })).status).toBe(200);
  });
});

describe('real pages', () => {
  /** By Electron's own means, so that the page under test owes nothing to the harness. */
  const inWindow = (id, js) =>
    app.inMain(
      `require('electron').webContents.fromId(${id}).executeJavaScript(${JSON.stringify(`(async () => { ${js} })()`)})`,
    );

  /** Every way for a page to make a request. Each settles once the harness has answered. */
  const attempts = (base) => `
    const url = '${base}/ipc/invoke/count';
    const settled = (element, ...events) => new Promise((resolve) => events.forEach((name) => element.addEventListener(name, resolve)));
    await fetch(url, { method: 'POST', mode: 'no-cors', body: '{}' }).catch(() => {});
    await fetch(url, { method: 'POST', referrerPolicy: 'no-referrer' }).catch(() => {});
    await fetch(url + '?pick=é', { method: 'POST', headers: { 'Content-Type': 'application/json' } }).catch(() => {});
    await settled(new WebSocket(url.replace('http', 'ws')), 'error', 'open');
    await settled(Object.assign(new Image(), { src: '${base}/dev/logs' }), 'error', 'load');
    const frame = document.body.appendChild(Object.assign(document.createElement('iframe'), { name: 'sink' }));
    document.body.appendChild(Object.assign(document.createElement('form'), { action: url, method: 'POST', target: 'sink' })).submit();
    await settled(frame, 'load');
    return fetch('${base}/dev/state-full').then((response) => response.text(), () => 'unreadable')`;

  async function localSite() {
    const server = await localServer((_request, response) =>
      response.setHeader('Content-Type', 'text/html').end('site'),
    );
    return `'http://localhost:${server.port}'`;
  }
  const filePage = () => `require('node:url').pathToFileURL(lab.PAGE.replace('index', 'open')).href`;

  it.each([
    ['a file', filePage, {}],
    ['a file with webSecurity off', filePage, { webSecurity: false }],
    ['a data: URL', () => `'data:text/html,page'`, {}],
    ['another localhost port', localSite, {}],
    ['another localhost port with webSecurity off', localSite, { webSecurity: false }],
  ])('a page from %s gets nothing', async (_name, url, webPreferences) => {
    await app.inMain(`lab.statuses = [];
      require('electron').session.defaultSession.webRequest.onHeadersReceived(({ url, statusCode }, go) => {
        if (new URL(url).port === '${app.port}') lab.statuses.push(statusCode);
        go({});
      })`);
    const id = await app.inMain(
      `(await lab.openWindow({ url: ${await url()}, webPreferences: ${JSON.stringify(webPreferences)} })).webContents.id`,
    );
    expect(await inWindow(id, attempts(`http://localhost:${app.port}`))).toMatch(/^unreadable$|UNAUTHORIZED/);

    const statuses = await app.inMain('lab.statuses');
    expect(statuses.length).toBeGreaterThanOrEqual(6);
    expect(new Set(statuses)).toEqual(new Set([403]));
    expect(await app.inMain('lab.count')).toBe(0);
  });

  it.each([
    [
      'a frame',
      `await new Promise((onload) => document.body.append(Object.assign(document.createElement('iframe'), { src: base, onload })));
      const borrowed = frames[0];`,
    ],
    [
      'a pop-up',
      `const borrowed = open(base);
      const hasLoaded = () => { try { return borrowed.document.body?.textContent; } catch { return true; } };
      while (!hasLoaded()) await new Promise((resolve) => setTimeout(resolve, 10));`,
    ],
  ])("a page with webSecurity off cannot borrow the harness's origin through %s", async (_name, borrow) => {
    const id = await app.inMain(
      `(await lab.openWindow({ url: ${await localSite()}, webPreferences: { webSecurity: false } })).webContents.id`,
    );
    await inWindow(
      id,
      `const base = 'http://localhost:${app.port}/';
      ${borrow}
      try { await borrowed.eval("fetch('/ipc/invoke/count', { method: 'POST' })"); } catch {}
      try { await borrowed.fetch(base + 'ipc/invoke/count', { method: 'POST' }); } catch {}`,
    );
    expect(await app.inMain('lab.count')).toBe(0);
  });

  it('a site whose name points at the loopback address gets nothing', async () => {
    // Chromium resolves every *.localhost name to the loopback address by itself.
    const statusOf = (host) =>
      app.inMain(`var { webContents } = await lab.openWindow();
        void webContents.loadURL('http://${host}:${app.port}/health');
        (await require('node:events').once(webContents, 'did-navigate'))[2]`);
    expect([await statusOf('rebound.localhost'), await statusOf('localhost')]).toEqual([403, 200]);
  });
});

describe('the socket', () => {
  it('is bound to the loopback addresses only', async () => {
    const bound = (await app.inMain(LISTENING)).map(({ host, ip4 }) => ip4 ?? host);
    expect(bound.sort()).toEqual(hasIpv6 ? ['127.0.0.1', '::1'] : ['127.0.0.1']);
  });

  it.runIf(hasIpv6).each(['::1', '::ffff:127.0.0.1'])('admits the same user over %s', async (host) => {
    expect((await app.get('/health', { host, headers: { Host: 'localhost:1' } })).status).toBe(200);
  });

  it.runIf(canSwitchUser)('refuses another user, also by an unencoded URL', async () => {
    expect((await curlAsNobody('-X', 'POST', `localhost:${app.port}/ipc/invoke/count`)).reason).toBe('other-user');
    expect(await curlAsNobody(`localhost:${app.port}/ipc/channels?search=é`)).toMatchObject({
      detail: expect.stringContaining(`(${NOBODY})`),
    });
  });

  it.runIf(canSwitchUser)('refuses another user under run too, and admits its own', async () => {
    const { port, get } = await runApp();
    expect(await curlAsNobody(`localhost:${port}/health`)).toMatchObject({
      reason: 'other-user',
      detail: expect.stringContaining(`(${NOBODY})`),
    });
    expect((await get('/health', { agent: false })).status).toBe(200);
  });

  it.runIf(process.platform === 'linux').each(['destroy', 'resetAndDestroy'])(
    'runs nothing for a client that hides by %s',
    async (close) => {
      // Stopped, the app sees the connection only after its owner has gone.
      app.child.kill('SIGSTOP');
      try {
        const socket = connect(app.port, '127.0.0.1');
        await new Promise((resolve) =>
          socket.write('POST /ipc/invoke/count HTTP/1.1\r\nHost: localhost:1\r\n\r\n', resolve),
        );
        await once(socket[close](), 'close');
      } finally {
        app.child.kill('SIGCONT');
      }
      await app.post('/ipc/invoke/echo', undefined, { agent: false });
      expect(await app.inMain('lab.count')).toBe(0);
    },
  );
});

describe('a token', () => {
  it.each([
    ['the option', withMain(`await startTestingServer({ channels, token: 's3cret' }); await openWindow();`), {}],
    ['the environment', {}, { DEV_HARNESS_TOKEN: 's3cret\r\n' }],
  ])('from %s is required, and replaces the user check only', async (_name, files, env) => {
    const locked = await launch({ files, env, waitFor: 'server' });
    const reasonWith = async (headers) => (await locked.get('/', { headers })).reason;
    const Authorization = 'Bearer s3cret';

    expect(await reasonWith({})).toBe('bad-token');
    expect(await reasonWith({ Authorization: 'Bearer s3cre' })).toBe('bad-token');
    expect(await reasonWith({ Cookie: 'token=s3cret' })).toBe('bad-token');
    expect(await reasonWith({ Authorization, Origin: 'null' })).toBe('web-page');
    const index = await locked.get('/?all=true', { headers: { Authorization } });
    expect(index.data.routes[0].curl).toContain('Bearer $DEV_HARNESS_TOKEN');
    expect(index.raw + locked.output()).not.toContain('s3cret');
    if (canSwitchUser)
      expect((await curlAsNobody('-H', `Authorization: ${Authorization}`, `localhost:${locked.port}`)).ok).toBe(true);
  });
});
