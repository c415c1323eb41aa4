import { expect, it, onTestFinished } from 'vitest';
import { lineWith, runBundledApp } from '../support/bundledApp.js';
import { forWholeFile } from '../support/launch.js';

const app = forWholeFile((onCleanUp) => runBundledApp({}, onCleanUp));
const scopes = (body, query = '') => app.post(`/debug/scopes${query}`, body);

it("shows a handler's captured state and its module's, with secrets masked", async () => {
  await app.invoke('plain');
  expect((await scopes({ channel: 'plain' })).data.scopes.slice(0, 2)).toMatchObject([
    { type: 'closure', name: 'counter', variables: { label: 'plain', calls: 1 } },
    { variables: { cache: { $js: 'Map', value: [['a', 1]] }, session: { user: 'ann', accessToken: '[redacted]' } } },
  ]);
});

it.each(['bound', 'once', 'heard', 'defined', 'wrapped'])(
  "looks through the wrapper of %s to the app's function",
  async (channel) => {
    expect((await scopes({ channel })).data.scopes[0].variables).toEqual({ label: channel, calls: 0 });
  },
);

it('takes code for a function, in a page and in main', async () => {
  expect((await scopes({ js: 'greet' })).data.scopes[0].variables.greeted).toEqual(['at load']);
  const js = `((big, odd, none, unique, lib) => () => [big, odd, none, unique, lib])('x'.repeat(5000), NaN, undefined, Symbol('s'), { version: 2, run() {} })`;
  expect((await scopes({ js }, '?process=main')).data.scopes[0].variables).toEqual({
    big: expect.stringMatching(/cut \d+ chars]$/),
    odd: { $js: 'NaN' },
    lib: { version: 2, $methods: 1 },
    none: { $js: 'undefined' },
    unique: { $js: 'Symbol', value: 's' },
  });
  expect((await scopes({ js, name: 'big' })).data.scopes).toMatchObject([{ variables: { big: 'x'.repeat(5000) } }]);
});

it.each([
  [{ js: '42' }, 'not a function, but 42'],
  [{ js: 'tools.shout' }, 'contextBridge'],
  [{ js: 'absent' }, 'absent is not defined'],
  [{ js: 'greet', name: 'greted' }, 'Nearest: greeted'],
  [{ channel: 'plian' }, 'Nearest: plain'],
  [{}, 'either'],
])('says what is wrong with %j', async (body, cause) => {
  const { detail, recovery } = await scopes(body);
  expect(`${detail} ${recovery}`).toContain(cause);
});

it("has the source's names in a minified page and its sandboxed preload", async () => {
  const minified = await runBundledApp({ build: { minify: true } }, onTestFinished);
  const { data } = await minified.post('/debug/scopes', { js: 'greet' });
  expect(data.scopes[0].variables.greeted).toEqual(['at load']);

  await minified.post('/debug/logpoints', { ...lineWith('// page'), expression: '[name, greeted.length]' });
  await minified.post('/debug/logpoints', { ...lineWith('// preload'), expression: 'text' });
  await minified.inPage(`greet('Ann'), tools.shout('hi')`);
  const values = async () => (await minified.get('/debug/logpoints')).data.map(({ hits }) => hits[0]?.value);
  // The shim hides the preload's path, by which alone Electron 41 lets its script be found.
  await expect.poll(values).toEqual(process.env.ELECTRON_SHIM ? [['Ann', 1]] : [['Ann', 1], 'hi']);
});
