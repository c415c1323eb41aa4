import { afterEach, expect, it } from 'vitest';
import { sharedApp } from '../support/launch.js';

const app = sharedApp();
const add = (fault) => app.post('/ipc/faults', fault);
const asUi = (call) => app.inPage(`api.invoke(${call}).catch((error) => error.message)`);

afterEach(() => app.http('DELETE', '/ipc/faults'));

it("fails the UI's next two calls and not the third", async () => {
  await add({ channel: 'count', fail: 'Disk full.', times: 2 });
  const failed = "Error invoking remote method 'count': Error: Disk full.";
  expect(await asUi(`'count'`)).toBe(failed);
  expect((await app.get('/health')).data.faults).toEqual([
    { channel: 'count', fail: 'Disk full.', times: 2, left: 1, hits: 1 },
  ]);
  expect([await asUi(`'count'`), await asUi(`'count'`)]).toEqual([failed, 1]);
  expect([(await app.get('/health')).data.faults, (await app.get('/ipc/faults')).data]).toEqual([undefined, []]);
  expect((await app.get('/ipc/trace?channel=count')).data.entries.map(({ fault }) => fault)).toEqual([
    true,
    true,
    undefined,
  ]);
});

it('gives the page what that handler would: an envelope from a wrapped one, and a plain value from any other', async () => {
  await add({ channel: 'notes:list', fail: true });
  expect(await asUi(`'notes:list'`)).toMatchObject({
    ok: false,
    code: 'RUNTIME',
    detail: expect.stringContaining('fault'),
  });
  await add({ channel: 'notes:list', reply: { $js: 'Set', value: [] } });
  expect(await asUi(`'notes:list'`)).toEqual({ ok: true, data: { $js: 'Set', value: [] } });
  await add({ channel: 'echo', reply: null });
  expect(await asUi(`'echo'`)).toBe(null);
  await add({ channel: 'echo', fail: { code: 'NOT_FOUND', detail: 'Gone.' } });
  expect(await asUi(`'echo'`)).toMatchObject({ ok: false, code: 'NOT_FOUND', detail: 'Gone.' });
});

it('shows on each reply that it touched, and on no other', async () => {
  await add({ channel: 'echo', reply: 'set' });
  const fault = { channel: 'echo', reply: 'set' };
  expect(await app.invoke('echo')).toMatchObject({ data: 'set', meta: { fault } });
  expect((await app.post('/bridge/call/api.invoke', '"echo"')).meta.fault).toMatchObject(fault);
  expect((await app.post('/test/execute', { js: `api.invoke('echo')` })).meta.fault).toMatchObject(fault);
  expect((await app.invoke('inspect')).meta).not.toHaveProperty('fault');
});

it('holds calls back, explains the timeout, and lets them go when it is removed', async () => {
  await add({ channel: 'echo', delayMs: 600_000 });
  await add({ channel: 'note', delayMs: 600_000, times: 1 });
  expect(await app.post('/ipc/invoke/echo?timeout=100')).toMatchObject({
    reason: 'timeout',
    recovery: expect.stringContaining('DELETE /ipc/faults'),
    meta: { fault: { delayMs: 600_000 } },
  });
  const held = app.invoke('echo', 'held');
  await app.post('/ipc/send/note', '"held"');
  await expect.poll(async () => (await app.get('/ipc/faults')).data[0].hits).toBe(2);
  expect(await app.inMain('lab.notes')).toEqual([]);
  expect((await app.http('DELETE', '/ipc/faults?channel=echo')).data).toMatchObject([{ channel: 'note' }]);
  expect((await app.get('/health')).data.faults).toMatchObject([{ channel: 'note', left: 0, holding: 1 }]);
  expect([(await held).data, await app.inMain('lab.notes')]).toEqual([['held'], []]);
  await app.http('DELETE', '/ipc/faults');
  await expect.poll(() => app.inMain('lab.notes.splice(0)')).toEqual([['held']]);
});

it('runs the handler once its delay is over', async () => {
  await add({ channel: 'echo', delayMs: 50 });
  const { data, meta } = await app.invoke('echo', 1);
  expect([data, meta.ms >= 49]).toEqual([[1], true]);
});

it('keeps a failed send from its listener', async () => {
  await add({ channel: 'note', fail: 'Lost.' });
  expect(await app.post('/ipc/send/note')).toMatchObject({ detail: 'Lost.', meta: { fault: { channel: 'note' } } });
  expect(await app.inMain('lab.notes')).toEqual([]);
});

it.each([
  [{ channel: 'ecoh', fail: true }, 'Nearest: echo'],
  [{ channel: 'echo' }, 'would do nothing'],
  [{ channel: 'echo', fail: true, reply: 1 }, 'cannot both'],
  [{ channel: 'echo', fail: { code: 'OOPS' } }, 'seven codes'],
  [{ channel: 'echo', fail: true, times: 0 }, 'at least 1'],
  [{ channel: 'echo', delay: 5 }, 'delayMs'],
  [{ channel: 'pushed', fail: true }, 'is a push'],
])('refuses %j', async (fault, cause) => {
  const { detail, recovery } = await add(fault);
  expect([`${detail} ${recovery}`, (await app.get('/ipc/faults')).data]).toEqual([expect.stringContaining(cause), []]);
});
