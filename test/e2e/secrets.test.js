import { expect, it } from 'vitest';
import { NODE_WINDOW, plainMain, runApp, sharedRun } from '../support/run.js';
import { uiOf } from '../support/ui.js';

const FILES = plainMain(`
  for (const channel of ['login', 'check', 'vault']) ipcMain.handle(channel, () => true);
  ipcMain.handle('store:get', () => 'LEAK-stored');
  await openWindow(${NODE_WINDOW});`);
const app = sharedRun({ files: FILES });
const { show, act, snapshot } = uiOf(app);
const invoke = (...args) => `require('electron').ipcRenderer.invoke(${args.join()})`;
const lastArgs = async (channel) => (await app.get(`/ipc/trace?channel=${channel}`)).data.entries.at(-1).args;

it.each(['inMain', 'inPage'])('each shape of secret that is logged %s is masked', async (where) => {
  await app[where](`
    console.log({
      url: 'https://api.example.test/v2/projects/1234/documents/search?q=report&page=2&access_token=LEAK0a1b2c3d4e5f6a7b8c9d0e1f2a3b',
      db: 'mongodb+srv://production_app_user:LEAKs3cretPassw0@cluster0.ab1cd.example.test/app?retryWrites=true&w=majority&appName=Cluster0',
      OPENAI_KEY: 'LEAK-sk',
    });
    console.log('password', 'LEAK hunter');
    console.log('[auth] got token', 'LEAK-1');
    console.log(['Cookie', 'sid=LEAK-cookie', 'X-Api-Key', 'LEAK-key']);
    console.log('https://LEAK-git-token@example.test/x.git');
    console.log('sent ghp_LEAK' + 'a'.repeat(32));
    console.log('kept ${where}', { sessionId: 'tab-7' }, ['password', 'email'], 'token', 'has run out');`);
  await expect.poll(() => app.logs(`search=kept+${where}`)).toHaveLength(1);
  const { raw } = await app.get('/dev/logs');
  expect(raw).not.toContain('LEAK');
  expect(raw).toContain("{ sessionId: 'tab-7' } [ 'password', 'email' ]");
});

it('a value that is read by a secret name is masked, with a fallback too', async () => {
  await app.inPage(`await ${invoke("'store:get'", "'apiKey'", "''")}; 0`);
  expect((await app.get('/ipc/trace?channel=store:get')).data.entries).toMatchObject([{ result: '[redacted]' }]);
});

it("a login's bare strings after the first are masked", async () => {
  await app.invoke('login', 'alice', 'LEAK-bare', true);
  expect(await lastArgs('login')).toEqual(['alice', '[redacted]', true]);
});

it('what a password field holds is masked wherever it goes, whoever has put it there', async () => {
  await show(`<input id=p type=password value=hunter2>
    <button onclick="console.log('trying ' + p.value + '!'); ${invoke("'check'", "'alice'", 'p.value')}">Sign in</button>`);
  const { effects } = await act('click', { name: 'Sign in' }, { effects: true });
  expect(effects.ipc).toMatchObject([{ args: ['alice', '[redacted]'] }]);
  expect((await app.logs('search=trying')).map(({ msg }) => msg)).toEqual(['trying [redacted]!']);

  await app.inPage(`p.value = ''; void (p.oninput = () => ${invoke("'check'", 'p.value')})`);
  await act('press', { selector: '#p', text: 'swordfish' });
  expect((await app.get('/ipc/trace?channel=check')).raw).not.toContain('swor');
});

it('a field whose label has a remark is masked', async () => {
  await show('<label>Personal access token (required) <input value=LEAK-field></label>');
  expect(await snapshot()).toContain('[redacted]');
});

it("a state source's own name counts", async () => {
  await app.inMain(
    `void globalThis[Symbol.for('electron-dev-harness.registry')].stateSources.set('authToken', () => 'LEAK')`,
  );
  expect((await app.get('/dev/state-full')).data.authToken).toBe('[redacted]');
});

it('--redact adds a key or a channel, and --reveal takes one off', async () => {
  const own = await runApp({
    files: FILES,
    options: ['--redact', 'pin,vault', '--reveal', 'pageToken', '--reveal=login'],
  });
  await own.invoke('vault', 'LEAK');
  await own.invoke('login', 'alice', 'github', { pin: 1234, pageToken: 'next' });
  expect((await own.get('/ipc/trace')).data.entries.map(({ args }) => args)).toEqual([
    ['[redacted]'],
    ['alice', 'github', { pin: '[redacted]', pageToken: 'next' }],
  ]);
});
