import { describe, expect, it } from 'vitest';
import { NODE_WINDOW, plainMain, sharedRun } from '../support/run.js';

const app = sharedRun({
  files: {
    'worker.cjs': `process.parentPort.on('message', ({ data, ports: [port] }) => (port ?? process.parentPort).postMessage({ got: data }));`,
    'serve.cjs': `module.exports = (page, served) => {
      page.on('ipc-message', (_event, channel, value) => { if (channel === 'tabs:close' || channel.startsWith('menu:')) served.push([channel, value]); });
      page.on('ipc-message-sync', (event, channel, value) => { switch (channel) { case 'tabs:count': event.returnValue = value + 1; } });
    };`,
    ...plainMain(`
      globalThis.electron = require('electron');
      globalThis.served = [];
      ipcMain.on('double', (event, value) => void (event.returnValue = value * 2));
      ipcMain.on('later', (event) => void (globalThis.answer = (value) => (event.returnValue = value)));
      ipcMain.on('connect', ({ ports: [port] }) => {
        port.on('message', ({ data, ports: [inner] }) => (inner ?? port).postMessage(data)).start();
      });
      await openWindow(${NODE_WINDOW});`),
  },
});

const traced = async (query) => (await app.get(`/ipc/trace?${query}`)).data.entries;
const inPage = (js) => app.inPage(`var { ipcRenderer } = require('electron'); ${js}`);

describe('sendSync', () => {
  it('has its result in the trace', async () => {
    expect(await inPage(`ipcRenderer.sendSync('double', 4)`)).toBe(8);
    expect(await traced('channel=double')).toMatchObject([{ type: 'send', sync: true, args: [4], result: 8 }]);
  });

  it('is pending until it is answered, and may be answered with a failure', async () => {
    const result = inPage(`ipcRenderer.sendSync('later')`);
    await expect.poll(() => traced('channel=later')).toMatchObject([{ pending: true }]);
    await app.inMain('answer({ ok: false })');
    expect(await result).toEqual({ ok: false });
    expect(await traced('errors')).toMatchObject([{ channel: 'later', result: { ok: false } }]);
  });

  it('gets the reply of a fault', async () => {
    await app.post('/ipc/faults', { channel: 'double', reply: 1, times: 1 });
    expect(await inPage(`ipcRenderer.sendSync('double', 4)`)).toBe(1);
    expect(await traced('limit=1')).toMatchObject([{ fault: true, result: 1 }]);
  });
});

describe('the trace has both directions of', () => {
  const exchange = (sent, answer, fields) => [
    { ...fields, direction: 'out', args: [sent] },
    { ...fields, direction: 'in', args: [answer] },
  ];

  it('a port from a page, and one that came through that port', async () => {
    await inPage(`var [outer, inner] = [new MessageChannel(), new MessageChannel()];
      ipcRenderer.postMessage('connect', null, [outer.port2]);
      outer.port1.postMessage({ password: 'LEAK' });
      outer.port1.postMessage('more', [inner.port2]);
      await new Promise((resolve) => (inner.port1.onmessage = resolve)); 0`);
    const entries = await traced('type=port');
    expect(entries.map(({ channel, window, direction, port }) => [channel, window, direction, port])).toEqual([
      ['connect', 1, 'in', 1],
      ['connect', 1, 'out', 1],
      ['connect', 1, 'in', 1],
      ['connect', 1, 'out', 2],
    ]);
    expect([entries[3].args, JSON.stringify(entries).includes('LEAK')]).toEqual([['more'], false]);
  });

  it('a port that main has made', async () => {
    await inPage(
      `void ipcRenderer.on('feed', ({ ports: [port] }) => (port.onmessage = ({ data }) => port.postMessage(data + 1)))`,
    );
    const keys = await app.inMain(`var pair = new electron.MessageChannelMain();
      electron.webContents.fromId(1).postMessage('feed', null, [pair.port1]);
      pair.port2.start();
      pair.port2.postMessage(1);
      Object.keys(pair).filter((key) => key.startsWith('port'))`);
    expect(keys).toEqual(['port1', 'port2']);
    await expect.poll(() => traced('type=port&channel=feed')).toMatchObject(exchange(1, 2, { window: 1 }));
  });

  it('a utility process, and a port to it', async () => {
    const pid = await app.inMain(`var { once } = require('node:events');
      var child = electron.utilityProcess.fork(electron.app.getAppPath() + '/worker.cjs', [], { serviceName: 'Indexer' });
      await once(child, 'spawn');
      child.postMessage({ method: 'index.add', params: [] });
      await once(child, 'message');
      var line = new electron.MessageChannelMain();
      child.postMessage('port', [line.port2]);
      line.port1.start();
      await once(line.port1, 'message');
      child.pid`);
    const request = { method: 'index.add', params: [] };
    const entries = await traced('channel=Indexer');
    expect(entries).toMatchObject([
      ...exchange(request, { got: request }, { type: 'utility', pid }),
      { type: 'utility', direction: 'out' },
      { type: 'port', direction: 'in', args: [{ got: 'port' }] },
    ]);
    expect(entries[0].procedure).toBe('index.add');
  });
});

describe("a channel that a page's ipc-message listener serves", () => {
  const send = (channel, value) => app.post(`/ipc/send/${channel}`, { args: [value] });
  const listed = async () =>
    (await app.get('/ipc/channels?type=send')).channels.filter(({ source }) => source?.includes('serve.cjs'));

  it('is listed and counted, and is no finding', async () => {
    await app.inMain(`require('./serve.cjs')(electron.webContents.fromId(1), served)`);
    await inPage(`ipcRenderer.send('menu:open', 1); ipcRenderer.send('note'); await ipcRenderer.invoke('echo')`);
    expect(await listed()).toMatchObject([
      {
        channel: 'menu:open',
        hasHandler: true,
        windows: [1],
        stats: { calls: 1 },
        source: expect.stringMatching(/:2$/),
      },
      { channel: 'tabs:close' },
      { channel: 'tabs:count', source: expect.stringMatching(/:3$/) },
    ]);
    expect((await app.get('/ipc/stats')).handlers.note.calls).toBe(1);
    expect((await app.get('/ipc/doctor')).data.findings).toEqual([]);
  });

  it('can be sent, with sendSync if that is what it listens for', async () => {
    expect((await send('tabs:close', 2)).data).toEqual({ received: true });
    expect(await app.inMain('served.at(-1)')).toEqual(['tabs:close', 2]);
    expect((await send('tabs:count', 2)).data).toEqual({ received: true, returnValue: 3 });
  });

  it('can be sent before it is known, with a word of doubt', async () => {
    expect((await send('menu:quit', 3)).meta.hint).toMatch(/Only an ipc-message listener.*Nearest: menu:open/);
    expect([await app.inMain('served.at(-1)'), (await listed()).length]).toEqual([['menu:quit', 3], 3]);
    expect((await send('echo')).reason).toBe('wrong-verb');
  });

  it('can have a fault', async () => {
    await app.post('/ipc/faults', { channel: 'tabs:close', fail: 'No.', times: 1 });
    expect([(await send('tabs:close', 4)).detail, await app.inMain('served.at(-1)[1]')]).toEqual(['No.', 3]);
  });

  it('is gone with its listener', async () => {
    await app.inMain(`void electron.webContents.fromId(1).removeAllListeners('ipc-message')`);
    expect((await send('menu:open')).reason).toBe('unknown-channel');
  });
});
