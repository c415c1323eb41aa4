// Each app here has had one of the harness's hooks made to fail, before the harness loads.
import { describe, expect, inject, it } from 'vitest';
import { launch, withMain } from '../support/launch.js';
import { runApp } from '../support/run.js';

const SPOILER = `
  const lock = (holder, name) => Object.defineProperty(holder, name, { value: holder[name], writable: false });
  const eachSession = (spoil) => electron.app.on('session-created', spoil);
  const eachPage = (spoil) => electron.app.on('web-contents-created', (_event, contents) => spoil(contents));
  /** Electron's dispatch, in the place of its own, which would be a listener. */
  const dispatching = (name, dispatch) => eachSession((session) => {
    const { emit } = session;
    session.emit = function (event, ...message) {
      const isApps = event === name && !/^(?:BROWSER|GUEST)_/.test(message[1]);
      return isApps ? dispatch(...message, () => session.listeners(name).at(-1)(...message)) : emit.call(this, event, ...message);
    };
  });`;

const spoilt = (code, options) =>
  runApp({
    ...options,
    env: { NODE_OPTIONS: `${inject('electron').env.NODE_OPTIONS} --require ./spoil.cjs`.trim() },
    files: {
      ...options?.files,
      'spoil.cjs': `if (process.type === 'browser') process.nextTick(() => { const electron = require('electron'); ${SPOILER}; ${code} });`,
    },
  });

async function expectLoss(app, feature) {
  await expect
    .poll(async () => (await app.get('/health')).data.degraded)
    .toEqual([{ feature, detail: expect.stringContaining('Cause: ') }]);
  await app.printed(new RegExp(`Going on without "${feature}"`));
}

const refusal = (feature, mayHaveRun = false) => ({
  code: 'NOT_INITIALIZED',
  reason: 'degraded',
  detail: expect.stringContaining(`"${feature}"`),
  mayHaveRun,
});

const GENERIC_BRIDGE = {
  'preload.cjs': `const { contextBridge, ipcRenderer } = require('electron');
    contextBridge.exposeInMainWorld('api', {
      invoke: (...call) => ipcRenderer.invoke(...call),
      send: (...call) => ipcRenderer.send(...call),
    });`,
};

describe('invokes', () => {
  it('that cannot be wrapped are refused before they run, and the preload still serves', async () => {
    const app = await spoilt(`lock(electron.ipcMain, 'handle')`);
    await expectLoss(app, 'invokes');
    for (const path of ['/ipc/invoke/count', '/ipc/invoke/unknown']) {
      expect(await app.post(path), path).toMatchObject(refusal('invokes'));
    }
    for (const path of ['/ipc/trace', '/ipc/stats', '/ipc/doctor', '/dev/events']) {
      expect(await app.get(path), path).toMatchObject(refusal('invokes'));
    }
    expect(await app.post('/ipc/faults', { channel: 'count', fail: true })).toMatchObject(refusal('invokes'));
    expect(await app.inMain('plain.count')).toBe(0);
    expect(await app.post('/bridge/call/electronAPI.echo', 1)).toMatchObject({
      data: [1],
      meta: { degraded: ['invokes'] },
    });
    expect((await app.get('/ipc/trace?type=send')).ok).toBe(true);
  });

  it('that go around the wrapper are found out by the first, whose handler gets its own arguments alone', async () => {
    const app = await spoilt(
      `dispatching('-ipc-invoke', (event, channel, args, tellSession) => {
        globalThis.got = args;
        event._replyChannel.sendReply({ result: 'unwrapped' });
        tellSession();
      })`,
      { files: GENERIC_BRIDGE },
    );
    expect(await app.invoke('echo', 'a')).toMatchObject({ ...refusal('invokes', true), data: 'unwrapped' });
    expect(await app.inMain('got')).toEqual(['a']);
    await expectLoss(app, 'invokes');
  });

  it('that nothing handles cannot be ruled out by the doctor, if Electron does not tell of each', async () => {
    const app = await spoilt(`dispatching('-ipc-invoke', async (event, channel, args) => {
      event._replyChannel.sendReply({ result: await electron.ipcMain._invokeHandlers.get(channel)(event, ...args) });
    })`);
    expect((await app.invoke('echo', 1)).data).toEqual([1]);
    await expectLoss(app, 'unhandled-invokes');
    expect(await app.get('/ipc/doctor')).toMatchObject(refusal('unhandled-invokes'));
  });
});

describe('with no private map of handlers', () => {
  /** Electron 41 needs the map, so this leaves a look-alike that is no Map. */
  const HIDE_MAP = `{ const map = require('electron').ipcMain._invokeHandlers;
    require('electron').ipcMain._invokeHandlers = Object.fromEntries(['get', 'has', 'set', 'delete'].map((name) => [name, map[name].bind(map)])); }`;
  const env = { NODE_OPTIONS: '' };

  it('run loses nothing', async () => {
    const app = await runApp({
      env: { NODE_OPTIONS: '--require ./hide.cjs' },
      files: { 'hide.cjs': `if (process.type === 'browser') process.nextTick(() => ${HIDE_MAP});` },
    });
    expect((await app.invoke('count')).data).toBe(1);
    expect((await app.get('/ipc/channels/count')).data.source).toMatch(/handlers\.cjs:8$/);
    await app.inMain(`require('electron').ipcMain.removeHandler('count')`);
    expect([(await app.invoke('count')).reason, (await app.ready()).degraded]).toEqual(['unknown-channel', undefined]);
  });

  it('the library does not call an earlier handler absent', async () => {
    const files = withMain(
      `${HIDE_MAP} await startTestingServer({ channels }); ipcMain.handle('unhandled', () => 'later'); await openWindow();`,
    );
    const app = await launch({ files, env });
    await expectLoss(app, 'earlier-handlers');
    for (const channel of ['count', 'undeclared']) {
      expect(await app.invoke(channel)).toMatchObject(refusal('earlier-handlers'));
    }
    expect(await app.post('/ipc/faults', { channel: 'count', fail: true })).toMatchObject(refusal('earlier-handlers'));
    expect((await app.invoke('unhandled')).data).toBe('later');
  });
});

it('sends that go around emit are refused, while invokes go on', async () => {
  const app =
    await spoilt(`for (const name of ['-ipc-message', '-ipc-ports']) dispatching(name, (event, channel, args) => {
    for (const ipc of [event.sender.ipc, electron.ipcMain])
      require('node:events').prototype.emit.call(ipc, channel, event, ...(name === '-ipc-ports' ? [args] : args));
  })`);
  await expectLoss(app, 'sends');
  expect(await app.post('/ipc/send/note')).toMatchObject(refusal('sends'));
  expect(await app.post('/ui/wait', { channel: 'note' })).toMatchObject(refusal('sends'));
  expect([(await app.invoke('count')).data, await app.inMain('plain.notes')]).toEqual([1, []]);
});

it('pushes that go around the frame leave effects refused, and not empty', async () => {
  const app = await spoilt(`eachPage((contents) => {
    const { send } = contents.mainFrame;
    contents.send = (...message) => send.apply(contents.mainFrame, message);
  })`);
  await expectLoss(app, 'pushes');
  expect(await app.post('/ipc/invoke/count?effects=true')).toMatchObject(refusal('pushes'));
  expect((await app.invoke('count')).data).toBe(1);
});

it('a preload that cannot be registered is not taken for a page that needs a reload', async () => {
  const app = await spoilt(`eachSession((session) => { session.registerPreloadScript = undefined; })`, {
    waitFor: 'server',
  });
  await expectLoss(app, 'preload');
  expect(await app.invoke('count')).toMatchObject(refusal('preload'));
  expect((await app.post('/bridge/call/electronAPI.echo', 1)).data).toEqual([1]);
});

it('an ipcRenderer that cannot be watched still takes calls', async () => {
  const app = await spoilt(
    `eachSession((session) => session.registerPreloadScript({ type: 'frame', filePath: require('node:path').resolve('freeze.cjs') }))`,
    {
      files: {
        ...GENERIC_BRIDGE,
        'freeze.cjs': `Object.freeze(Object.getPrototypeOf(require('electron').ipcRenderer))`,
      },
    },
  );
  await expectLoss(app, 'page-work');
  for (const via of ['bridge', 'ipcRenderer'])
    expect((await app.post(`/ipc/invoke/echo?via=${via}`, 1)).data).toEqual([1]);
});

it.each([
  [
    'dialogs',
    `lock(electron.dialog, 'showOpenDialog')`,
    '/dev/dialogs',
    { method: 'showOpenDialog', answer: { filePaths: [] } },
  ],
  [
    'page-dialogs',
    `eachPage((contents) => contents.removeAllListeners('-run-dialog'))`,
    '/dev/dialogs',
    { method: 'confirm', answer: true },
  ],
  ['window-settings', `lock(electron.Menu, 'setApplicationMenu')`, '/ui/menu', { path: ['View', 'Reload'] }],
  ['debugger', `eachPage((contents) => lock(contents.debugger, 'attach'))`, '/ui/click', { selector: 'h1' }],
  ['debugger', `eachPage((contents) => lock(contents.debugger, 'attach'))`, '/test/execute', { js: '1' }],
])('without %s, %s, POST %s is refused', async (feature, code, path, body) => {
  const app = await spoilt(code);
  await expectLoss(app, feature);
  expect(await app.post(path, body)).toMatchObject(refusal(feature));
  expect((await app.invoke('count')).data).toBe(1);
});

it('run starts late if it cannot get in ahead of the app', async () => {
  const app = await spoilt(`lock(electron.app, 'setAppPath')`);
  await expectLoss(app, 'early-start');
  expect((await app.invoke('count')).data).toBe(1);
});
