import { expect, it, onTestFinished } from 'vitest';
import { sharedApp } from '../support/launch.js';

const app = sharedApp();

async function register(name, read) {
  await app.inMain(
    `(lab.removers ??= []).push(require('electron-dev-harness/main').registerStateSource('${name}', ${read}))`,
  );
  onTestFinished(() => app.inMain('lab.removers.pop()()'));
}

it('tells which app this is', async () => {
  expect((await app.get('/health/')).data).toEqual({
    name: 'lab',
    version: '1.2.3',
    appPath: expect.stringContaining('harness-test-'),
    pid: app.child.pid,
    port: app.port,
    startedAt: expect.stringMatching(/^\d{4}-.*Z$/),
    electron: expect.stringMatching(/^\d+\./),
    ready: true,
  });
});

it('has the built-in sources', async () => {
  await app.invoke('throw', 'boom');
  const reply = await app.get('/dev/state-full');
  expect(reply).toEqual({
    ok: true,
    data: {
      app: expect.objectContaining({ name: 'lab', version: '1.2.3' }),
      windows: [expect.objectContaining({ id: 1, type: 'window', title: 'Lab', default: true })],
      renderer: expect.objectContaining({ window: 1, title: 'Lab', bridge: 'api', page: null }),
      stores: {},
      processes: expect.arrayContaining([expect.objectContaining({ pid: app.child.pid, type: 'Browser' })]),
      ipc: expect.objectContaining({
        calls: 1,
        errors: 1,
        failing: [{ channel: 'throw', errors: 1, lastError: 'boom' }],
      }),
      recentErrors: [expect.objectContaining({ msg: expect.stringContaining('boom') })],
    },
  });
});

it('reads a source each time it is asked, by any spelling, until it is removed', async () => {
  await register('my-store', 'async () => ({ count: lab.count, ids: new Set([1]) })');
  expect((await app.get('/dev/my-store-state')).data).toEqual({ count: 0, ids: { $js: 'Set', value: [1] } });
  await app.invoke('count');
  expect((await app.get('/dev/My-Store-state/?pick=count')).data).toBe(1);
  expect(Object.keys((await app.get('/dev/state-full?only=MY-STORE,+app,')).data)).toEqual(['my-store', 'app']);
  await app.inMain('lab.removers.at(-1)()');
  expect((await app.get('/dev/my-store-state')).status).toBe(404);
});

it('lets a source that throws, hangs or is too large cost no other', async () => {
  await register('fine', '() => 1');
  await register('throws', `() => { throw new Error('broken, password=hunter2'); }`);
  await register('hangs', '() => new Promise(() => {})');
  await register('huge', '() => new Array(1e9)');
  const reply = await app.get('/dev/state-full');
  expect(reply.data).toMatchObject({ fine: 1, renderer: { title: 'Lab' } });
  expect(reply.errors).toEqual({
    throws: expect.objectContaining({ ok: false, code: 'RUNTIME', detail: expect.stringContaining('broken') }),
    hangs: expect.objectContaining({ reason: 'timeout', detail: expect.stringContaining('2000 ms') }),
    huge: expect.objectContaining({ code: 'LIMIT_EXCEEDED' }),
  });
  expect(reply.raw).not.toContain('hunter2');
  expect((await app.get('/dev/throws-state')).status).toBe(500);
});

it('reads only the source that a pick leads to, and fails as that one does', async () => {
  await register('counted', '() => (lab.reads = (lab.reads ?? 0) + 1)');
  await register('a.b', '() => ({ c: 3 })');
  await register('a', `() => { throw new Error('broken'); }`);
  expect((await app.get('/dev/state-full?pick=a.b.c')).data).toBe(3);
  expect(await app.get('/dev/state-full?pick=a.c')).toMatchObject({ reason: 'source-threw' });
  expect(await app.get('/dev/state-full?pick=counted')).toEqual({ ok: true, data: 1 });
  expect(await app.get('/dev/state-full?pick=countd')).toMatchObject({
    reason: 'bad-pick',
    recovery: expect.stringContaining('counted'),
  });
});

it("shows the page's own state, or why it cannot", async () => {
  await app.inPage(`window.__devHarnessState = async () => ({ sync: 'done', authToken: 'abc' })`);
  expect((await app.get('/dev/renderer-state')).data.page).toEqual({ sync: 'done', authToken: '[redacted]' });
  await app.inPage(`window.__devHarnessState = () => { throw new Error('not yet'); }`);
  expect((await app.get('/dev/renderer-state')).data).toMatchObject({
    title: 'Lab',
    page: { $js: 'Error', message: 'not yet' },
  });
});

it('masks secrets in state and URLs, but not in what was asked for', async () => {
  const session = `({ user: { password: 'S1', pin: 'S2' }, headers: new Map([['Authorization', 'S3']]), url: 'https://a/?api_key=S4', tokenCount: 3, tokens: ['a'] })`;
  await register('session', `() => ${session}`);
  await app.inPage(`location.hash = 'access_token=S5'`);
  const full = await app.get('/dev/state-full?only=session,windows,renderer');
  expect(full.raw + (await app.get('/dev/windows')).raw).not.toMatch(/["=]S\d/);
  expect(full.data.session).toMatchObject({ user: { password: '[redacted]' }, tokenCount: 3, tokens: ['a'] });
  expect((await app.invoke('evaluate', session)).data.user.password).toBe('S1');
  expect((await app.inPage(session)).user.password).toBe('S1');
});
