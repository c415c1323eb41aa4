import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, expect, it, onTestFinished } from 'vitest';
import { inRoot } from '../../scripts/lib/paths.js';
import { runExample } from '../support/example.js';
import { forWholeFile, freePort } from '../support/launch.js';
import { CLI, envIn, plainMain, runApp, scratchHome } from '../support/run.js';
import { pictureOf, refIn } from '../support/ui.js';

async function openMcp({ home, cwd = home, args = [], env }, onCleanUp = onTestFinished) {
  const client = new Client({ name: 'test', version: '1.0.0' });
  const command = { command: process.execPath, args: [CLI, 'mcp', ...args], cwd, env: envIn(home, env) };
  await client.connect(new StdioClientTransport(command));
  onCleanUp(() => client.close());
  const call = (name, input = {}) => client.callTool({ name, arguments: input });
  const text = async (name, input) => (await call(name, input)).content[0].text;
  return { client, call, text, json: async (name, input) => JSON.parse(await text(name, input)) };
}

it('starts before the app, says how to start it, and finds, calls and sees it before and after a restart', async () => {
  const home = await scratchHome();
  const mcp = await openMcp({ home, cwd: inRoot('example') });
  const down = await mcp.call('channels');
  expect([down.isError, down.content[0].text]).toEqual([true, expect.stringContaining('electron-dev-harness run --')]);

  for (const number of [6, 7]) {
    const app = await runExample({ home });
    const { channels } = await mcp.json('channels', { search: 'send text by-id' });
    const { channel, exampleArgs } = channels.find((entry) => entry.channel === 'send-text-to-terminal-by-id');
    const args = [{ ...exampleArgs[0], text: `echo $((${number}*111))`, submit: true }];
    expect(await mcp.json('invoke', { channel, args, brief: false })).toMatchObject({
      ok: true,
      meta: { via: 'bridge' },
    });
    expect((await mcp.json('wait', { text: String(number * 111) })).ok).toBe(true);
    const [{ type, mimeType, data }] = (await mcp.call('screenshot')).content;
    expect([type, mimeType, pictureOf(Buffer.from(data, 'base64')).width]).toEqual(['image', 'image/png', 1000]);
    await app.kill();
  }
});

it('tells of a freeze and a crash in its own terms, and restarts the app', async () => {
  const files = plainMain(`
    ipcMain.handle('spin', () => { for (;;); });
    ipcMain.handle('crash', () => process.crash());
    await openWindow();`);
  const app = await runApp({ files, options: ['--keep'] });
  const mcp = await openMcp({ home: app.home, cwd: app.folder });
  const recovery = expect.stringContaining('the write tool {"route":"restart"}');
  for (const [channel, reason] of Object.entries({ spin: 'main-blocked', crash: 'app-exited' })) {
    expect(await mcp.json('invoke', { channel, timeout: 500 })).toMatchObject({ reason, recovery });
    expect(await mcp.json('status', { wait: 100 })).toMatchObject({ reason });
    const { data } = await mcp.json('write', { route: 'restart' });
    expect((await mcp.json('status', { wait: 30_000, fresh: true })).data).toMatchObject({ ...data, ready: true });
  }
});

it('never goes to a neighbour: not when the choice is unclear, and not when its own app has gone', async () => {
  const home = await scratchHome();
  const port = await freePort();
  const [first, second] = [await runApp({ home, options: ['--port', String(port)] }), await runApp({ home })];
  const pathOf = async (mcp, input) => (await mcp.json('status', input)).data.appPath;

  const outside = await openMcp({ home });
  const unclear = await outside.json('invoke', { channel: 'count' });
  expect(unclear).toMatchObject({ reason: 'ambiguous-app', recovery: expect.stringContaining('status tool {"port":') });
  for (const app of [first, second]) expect(unclear.detail).toContain(app.folder);
  expect(await pathOf(outside, { port: second.port })).toBe(second.folder);
  expect(await pathOf(outside)).toBe(second.folder);
  expect(await pathOf(await openMcp({ home, args: ['--port', String(port)] }))).toBe(first.folder);

  const own = await openMcp({ home, cwd: first.folder });
  expect(await pathOf(own)).toBe(first.folder);
  await first.kill();
  const squatter = await runApp({ home, options: ['--port', String(port)] });
  expect((await own.json('invoke', { channel: 'count' })).reason).toBe('not-running');
  expect([await squatter.inMain('plain.count'), await second.inMain('plain.count')]).toEqual([0, 0]);
});

describe('with an app of 500 channels and a token', () => {
  const mcp = forWholeFile(async (onCleanUp) => {
    const files = plainMain(`
      for (let index = 0; index < 500; index++) ipcMain.handle('channel-' + index, () => 'x'.repeat(50_000));
      await openWindow();`);
    const env = { DEV_HARNESS_TOKEN: 'sesame' };
    const app = await runApp({ files, env, waitFor: 'server' }, onCleanUp);
    const opened = await openMcp({ home: app.home, env }, onCleanUp);
    await opened.call('status', { wait: 30_000 });
    return { ...opened, app };
  });

  it('lists the same few small tools as with no app, and marks those that only read', async () => {
    const { tools } = await mcp.client.listTools();
    expect(tools).toEqual((await (await openMcp({ home: await scratchHome() })).client.listTools()).tools);
    expect(tools.length).toBeLessThanOrEqual(12);
    expect(Buffer.byteLength(JSON.stringify({ tools }))).toBeLessThanOrEqual(8000);
    const writing = tools.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name);
    expect(writing).toEqual(['invoke', 'act', 'wait', 'execute', 'write']);
  });

  it('reaches every route, and only GET routes through read', async () => {
    const { routes } = (await mcp.app.get('/?all=true', { headers: { Authorization: 'Bearer sesame' } })).data;
    expect((await mcp.text('read', { route: 'routes', options: { all: true } })).split('\n')).toHaveLength(
      routes.length,
    );
    const index = await mcp.text('read', { route: 'routes' });
    expect([Buffer.byteLength(index) < 4000, index]).toEqual([true, expect.stringContaining('write restart(force?)')]);
    expect(await mcp.text('read', { route: 'routes', options: { route: 'trace' } })).toContain('errors: Only calls');
    const { tools } = await mcp.client.listTools();
    await mcp.call('write', { route: 'addNetworkFault', options: { url: '/notes', reply: { body: [1] }, times: 1 } });
    await mcp.call('execute', { js: `fetch('http://127.0.0.1:${await freePort()}/notes')`, process: 'main' });
    expect((await mcp.json('read', { route: 'networkEntry', options: { seq: 1 } })).data.response.body).toEqual([1]);
    const options = {
      networkEntry: { seq: 1 },
      channel: { channel: 'echo' },
      stateOf: { source: 'app' },
      events: { timeout: 50 },
    };
    for (const route of tools.find(({ name }) => name === 'read').inputSchema.properties.route.enum) {
      const { isError, content } = await mcp.call('read', { route, options: options[route] });
      expect([route, isError, Buffer.byteLength(content[0].text) <= 20_000]).toEqual([route, undefined, true]);
    }
    expect((await mcp.json('read', { route: 'quit' })).recovery).toBe('Use the write tool {"route":"quit"}.');

    await mcp.call('write', { route: 'addFault', options: { channel: 'echo', reply: null, times: 1 } });
    expect((await mcp.json('invoke', { channel: 'echo', args: [1] })).data).toBe(null);
    expect((await mcp.json('write', { route: 'call', options: { path: 'electronAPI.echo', args: [2] } })).data).toEqual(
      [2],
    );
    const ref = refIn(
      await mcp.text('execute', { js: 'document.body.innerHTML = "<input>"' }).then(() => mcp.text('snapshot')),
      'textbox',
    );
    expect(
      (await mcp.json('act', { action: 'fill', ref, text: 'typed', selector: null, key: '', dy: 0, path: [] })).data
        .value,
    ).toBe('typed');
  });

  it('is brief, and gives a tip once to each session', async () => {
    const call = { channel: 'echo', args: [1], via: 'ipcRenderer' };
    const other = await openMcp({ home: mcp.app.home, env: { DEV_HARNESS_TOKEN: 'sesame' } });
    for (const session of [mcp, other]) {
      expect((await session.json('invoke', call)).meta).toEqual({ hint: expect.stringContaining('were skipped') });
      expect(await session.text('invoke', call)).toBe('{"ok":true,"data":[1]}');
    }
  });

  it('says what ran, where the time went and what has grown', async () => {
    const { ran } = await mcp.json('invoke', { channel: 'echo', ran: true });
    expect(ran.functions).toContainEqual(expect.objectContaining({ at: expect.stringContaining('handlers.cjs:') }));
    expect((await mcp.json('act', { action: 'press', key: 'a', profile: true })).profile.file).toMatch(/cpuprofile$/);
    expect((await mcp.json('write', { route: 'profile', options: { ms: 10 } })).data.top).toBeInstanceOf(Array);
    await mcp.call('write', { route: 'memory' });
    expect((await mcp.json('write', { route: 'memory', brief: false })).data.growth.listeners).toEqual([]);
  });

  it('calls a send channel too, and takes one argument without its list', async () => {
    expect((await mcp.json('invoke', { channel: 'note', args: ['hi'] })).data.received).toBe(true);
    expect((await mcp.json('invoke', { channel: 'echo', args: { args: 1 } })).data).toEqual([{ args: 1 }]);
    expect((await mcp.json('invoke', { channel: 'echo', args: '[1]' })).code).toBe('VALIDATION');
  });

  it('drags and scrolls, though `to` means something else for each', async () => {
    await mcp.call('execute', {
      js: `document.body.innerHTML = '<p>Tall</p>'; document.body.firstChild.style = 'height:3000px;user-select:none'; onmouseup = (event) => (window.upAt = event.clientX)`,
    });
    const from = { text: 'Tall', position: { x: 5, y: 5 } };
    for (const [x, send] of [
      [90, (to) => to],
      [70, JSON.stringify],
    ]) {
      const reply = await mcp.json('act', { action: 'drag', from: send(from), to: send({ position: { x, y: 40 } }) });
      expect(reply.detail).toBeUndefined();
      expect((await mcp.json('execute', { js: 'upAt' })).data).toBe(x);
    }
    expect((await mcp.json('act', { action: 'scroll', to: 'bottom' })).data.position.top).toBeGreaterThan(2000);
  });

  it('takes values as models send them', async () => {
    await mcp.call('execute', {
      js: 'document.body.innerHTML = "<select aria-label=2030><option>a<option>b</select>"',
    });
    const { data } = await mcp.json('act', { action: 'select', name: 2030, value: '["b"]' });
    expect(data.selected).toMatchObject([{ value: 'b' }]);
    expect(Object.keys((await mcp.json('state', { only: '["app"]' })).data)).toEqual(['app']);
    for (const fail of ['false', null]) {
      const options = JSON.stringify({ channel: 'echo', delayMs: 1, times: 1, fail });
      await mcp.call('write', { route: 'addFault', options });
      expect(await mcp.json('invoke', { channel: 'echo', args: [1] })).toMatchObject({
        data: [1],
        meta: { fault: {} },
      });
    }
  });

  it('says how each call of a batch went, however large the first result', async () => {
    const calls = [
      { channel: 'channel-1' },
      { channel: 'ecoh' },
      { channel: 'channel-2', args: null },
      { channel: 'echo', args: [1] },
    ];
    const text = await mcp.text('write', { route: 'batch', options: { calls } });
    const large = { ok: true, data: expect.stringMatching(/^x{5000,}…/) };
    expect(JSON.parse(text).data).toMatchObject([large, { code: 'NOT_FOUND' }, large, { data: [1] }]);
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(20_000);
  });

  it('cuts a reply to 20 KB, unless more is asked for', async () => {
    for (const [name, input] of [
      ['channels', { limit: 1000 }],
      ['invoke', { channel: 'channel-1' }],
    ]) {
      const text = await mcp.text(name, input);
      expect([Buffer.byteLength(text) <= 20_000, JSON.parse(text).cut]).toEqual([
        true,
        expect.stringContaining('maxBytes'),
      ]);
    }
    expect((await mcp.json('invoke', { channel: 'channel-1', maxBytes: 60_000 })).data).toHaveLength(50_000);
  });

  it('leaves a reply that is small by default small', async () => {
    const store = `{ getState: () => ({ text: 'x'.repeat(50_000) }), setState() {}, subscribe() {} }`;
    await mcp.call('execute', { js: `void (window.notes = ${store})` });
    const lengthWith = async (input) => (await mcp.json('state', input)).data.stores.notes.text.length;
    expect(await lengthWith({})).toBeLessThan(4000);
    expect(await lengthWith({ maxBytes: 19_500 })).toBeGreaterThan(10_000);
    expect(await mcp.json('channels')).toMatchObject({ omitted: expect.any(Number), more: expect.any(Array) });
  });

  it('cuts logs at their old end', async () => {
    await mcp.call('execute', {
      process: 'main',
      js: `for (let line = 0; line < 100; line++) console.log('x'.repeat(300)); console.log('last')`,
    });
    const text = await mcp.text('logs');
    expect([Buffer.byteLength(text) <= 20_000, JSON.parse(text).data.entries.at(-1).msg]).toEqual([true, 'last']);
  });

  it.each([
    ['invoke', { channel: 'echo', arguments: [1] }, /go in "args"/],
    ['invoke', { channel: 'ecoh' }, /Nearest: echo.*channels tool/],
    ['invoke', {}, /./],
    ['invoke', { channel: 'echo', windw: 1 }, /Nearest: window/],
    ['invoke', { channel: 'echo', window: 99 }, /read tool {"route":"windows"}/],
    ['execute', { js: 'a b' }, /Correct the code/],
    ['execute', { js: 'new Promise((resolve) => (window.keep = resolve))', timeout: 50 }, /"timeout"/],
    ['act', { action: 'click', selector: '.none', timeout: 200 }, /snapshot tool/],
    ['act', { action: 'tap' }, /click/],
    ['act', { action: 'fill', name: 'Title', value: 'a' }, /Nearest: text/],
    ['read', { route: '/dev/notes-state' }, /"route":"stateOf","options":{"source":"notes"}/],
    ['logs', { level: 'loud' }, /logs tool takes/],
  ])('a failure of %s %j is a tool error, with advice that names no URL', async (name, input, advice) => {
    const { isError, content } = await mcp.call(name, input);
    const { recovery } = JSON.parse(content[0].text);
    expect([isError, recovery]).toEqual([true, expect.stringMatching(advice)]);
    expect(recovery).not.toMatch(/curl|GET|POST|\?\w+=| \/\w/);
  });
});
