import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { connect } from '../../dist/testing/client.mjs';
import { forWholeFile } from '../support/launch.js';
import { plainMain, runApp } from '../support/run.js';

const files = plainMain(`
  for (let index = 0; index < 100; index++) ipcMain.handle('filler:' + index, (_event, id) => id);
  ipcMain.handle('version', () => '1.2.3');
  ipcMain.handle('large', () => 'x'.repeat(900));
  ipcMain.handle('broken', () => { throw new RangeError('Too far'); });
  ipcMain.handle('noisy', (event) => { console.log('Saved'); event.sender.send('changed'); });
  await openWindow();`);
const app = forWholeFile((onCleanUp) => runApp({ files }, onCleanUp));

const bytesOf = ({ raw }) => Buffer.byteLength(raw);
const as = (name) => ({ headers: { 'User-Agent': name } });

describe('GET /', () => {
  it('is under 4 KB, and has every path with a few words', async () => {
    const [short, { data }] = [await app.get('/'), await app.get('/?all=true')];
    expect(bytesOf(short)).toBeLessThan(4000);
    const paths = short.data.index.map((line) => /^\S+ (\S+): \S+ \S/.exec(line)?.[1] ?? line);
    expect(paths).toEqual([...new Set(data.routes.map(({ path }) => path))]);
  });

  it('keeps its shape with an unrelated option', async () => {
    const { data } = await app.get('/');
    expect([(await app.get('/?timeout=5000')).data, (await app.get('/?pick=index')).data]).toEqual([data, data.index]);
    expect((await app.get('/?pick=routes.0.path')).data).toBe('/');
  });

  it('explains one route in full, and names the nearest to a misspelt one', async () => {
    expect((await app.get('/?route=/ui/fill')).data).toEqual({
      routes: [
        expect.objectContaining({
          name: 'fill',
          curl: expect.stringContaining(`localhost:${app.port}/ui/fill`),
          input: expect.objectContaining({ text: expect.stringContaining('The new text') }),
          data: expect.stringContaining('value?: string'),
        }),
      ],
    });
    expect(await app.get('/?route=clik')).toMatchObject({
      reason: 'unknown-route',
      recovery: expect.stringMatching(/^Nearest: click/),
    });
  });
});

it('explains a skipped bridge once to each caller, and has it in meta.via every time', async () => {
  const metaFor = async (name) => (await app.post('/ipc/invoke/version', undefined, as(name))).meta;
  const usual = { via: 'ipcRenderer', window: 1, ms: expect.any(Number) };
  const explained = { ...usual, hint: expect.stringContaining("the preload's checks were skipped") };
  expect([await metaFor('one'), await metaFor('one'), await metaFor('two')]).toEqual([explained, usual, explained]);
});

describe('brief', () => {
  const brief = async (path, body) => {
    await app.post('/ipc/invoke/version', undefined, as('regular'));
    return app.post(`/ipc/invoke/${path}${path.includes('?') ? '&' : '?'}brief`, body, as('regular'));
  };

  it("has a call's result alone, and leaves the app's values whole", async () => {
    expect((await brief('version')).raw).toBe('{"ok":true,"data":"1.2.3"}\n');
    const value = { list: [], none: null, window: 1, ms: 0.12345, at: join(app.folder, 'a.js'), deep: { args: [] } };
    expect((await brief('filler:0', value)).data).toEqual(value);
    const { entries } = (await app.get('/ipc/trace?brief&channel=filler:0')).data;
    expect(entries).toEqual([
      {
        seq: expect.any(Number),
        time: expect.stringMatching(/^[\d:.]{12}Z$/),
        channel: 'filler:0',
        args: [value],
        result: value,
        ms: expect.any(Number),
      },
    ]);
  });

  it('has only the effects that there are', async () => {
    expect((await brief('version?effects')).effects).toEqual({});
    expect((await brief('noisy?effects')).effects).toEqual({
      logs: [{ msg: 'Saved' }],
      ipc: [{ type: 'receive', channel: 'changed' }],
    });
  });

  it('keeps what changes the meaning of a reply, every time', async () => {
    await app.post('/ipc/faults', { channel: 'filler:1', reply: 0, times: 2 });
    for (const hits of [1, 2]) expect(await brief('filler:1')).toMatchObject({ data: 0, meta: { fault: { hits } } });
    expect((await brief('broken')).meta).toEqual({ error: { stack: expect.stringContaining('RangeError: Too far') } });
  });

  it('gives places from the folder of the app, and keeps an empty answer and all that pick may ask for', async () => {
    const { data } = await app.get('/ipc/channels/filler:2?brief');
    expect(data).toEqual({
      channel: 'filler:2',
      signature: '(id)',
      source: expect.stringMatching(/^main\.\w+:\d+$/),
      code: expect.any(String),
    });
    expect((await app.get('/ipc/trace?brief&channel=none')).data).toEqual({ entries: [], cursor: expect.any(Number) });
    expect((await app.get('/ipc/trace?brief&pick=dropped')).data).toBe(0);
  });
});

describe('a long list, asked for with no option', () => {
  it('has the name of every channel', async () => {
    const [short, whole] = [await app.get('/ipc/channels'), await app.get('/ipc/channels?limit=1000')];
    const namesIn = ({ channels, more = [] }) => [...channels.map(({ channel }) => channel), ...more];
    expect(bytesOf(short)).toBeLessThan(4000);
    expect([namesIn(short), short.omitted]).toEqual([namesIn(whole), short.more.length]);
  });

  it('has the newest of the trace, and says what it has cut and which errors it lacks', async () => {
    await app.post('/ipc/batch', { calls: ['broken', ...Array(40).fill('large')].map((channel) => ({ channel })) });
    const short = await app.get('/ipc/trace');
    const { entries, omitted, cursor, hint } = short.data;
    expect(bytesOf(short)).toBeLessThan(4000);
    expect([entries.length > 10, entries.length + omitted, entries.at(-1).seq]).toEqual([true, cursor, cursor]);
    expect(entries.at(-1).result).toMatch(/^x+…\[cut \d+ chars]$/);
    const errors = (await app.get('/ipc/trace?errors')).data.entries.length;
    expect(hint).toMatch(new RegExp(`errors: ${errors}.*Long values are cut`));

    const client = await connect({ port: app.port });
    const asked = await Promise.all(
      [/\?limit=\d+/.exec(hint)[0], '?since=0'].map((query) => app.get(`/ipc/trace${query}`)),
    );
    for (const whole of [...asked.map(({ data }) => data), await client.trace()])
      expect([whole.entries.length, whole.entries.at(-1).result.length]).toEqual([cursor, 900]);
  });

  it('cuts a long log entry, to keep those around it', async () => {
    await app.inMain("console.error('before'); console.log('x '.repeat(4000))");
    const { raw, data } = await app.get('/dev/logs');
    expect([raw.length < 4000, data.entries.at(-2).msg, data.hint]).toEqual([
      true,
      'before',
      expect.stringContaining('cut'),
    ]);
  });

  it('has the newest of the logs, and counts the errors before them', async () => {
    const errorsNow = (await app.get('/dev/logs?level=error')).data.entries.length;
    await app.inMain(`console.error('Early'); for (let line = 0; line < 90; line++) console.log('Line ' + line)`);
    const short = await app.get('/dev/logs');
    expect(bytesOf(short)).toBeLessThan(4000);
    expect(short.data.entries.at(-1).msg).toBe('Line 89');
    expect(short.data.hint).toContain(`(errors: ${errorsNow + 1})`);
  });
});
