// What watches the app's output, ports, stores and exceptions must not change what the app does.
import { expect, it } from 'vitest';
import { plainMain, sharedRun } from '../support/run.js';

const app = sharedRun({
  files: {
    'data.cjs': `for (let count = 0; count < 200; count++) process.stdout.write('{"row":1}\\n'.repeat(1000));`,
    'idle.cjs': `setInterval(() => {}, 1000); process.parentPort.postMessage('up');`,
    ...plainMain(`
      for (const path of Object.keys(require.cache)) if (path.endsWith('js')) delete require.cache[path];
      for (let count = 0; count < 8; count++) process.on('exit', () => {});
      const walk = (depth) => { try { if (depth === 0) throw new Error('deep'); walk(depth - 1); } catch (error) { throw error; } };
      ipcMain.handle('rethrow', () => { try { walk(150); } catch {} });
      await openWindow();`),
  },
});

it('works after the app has cleared require.cache, and leaves it the room for its exit listeners', async () => {
  expect((await app.invoke('echo', 1)).data).toEqual([1]);
  expect(app.output()).not.toContain('MaxListeners');
});

it.each([
  ['worker', `new (require('worker_threads').Worker)('./data.cjs', { stdout: true })`],
  ['utility', `require('electron').utilityProcess.fork(require('path').resolve('data.cjs'), [], { stdio: 'pipe' })`],
])('does not read all the data that a %s pipes to the app', async (source, start) => {
  const read = `await new Promise((resolve) => { let size = 0; ${start}.stdout.on('data', ({ length }) => (size += length) === 2e6 && resolve(size)); })`;
  expect(await app.inMain(read)).toBe(2e6);
  await expect.poll(() => app.logs(`source=${source}&level=warn&search=256+KB`)).not.toEqual([]);
});

it('lets a port close when its twin is collected', async () => {
  const js = `require('v8').setFlagsFromString('--expose-gc');
    await new Promise((resolve) => {
      globalThis.kept = new (require('electron').MessageChannelMain)().port1;
      const timer = setInterval(require('vm').runInNewContext('gc'), 20);
      kept.on('close', () => resolve(clearInterval(timer) ?? 'closed')).start();
    })`;
  expect(await app.inMain(js)).toBe('closed');
});

it('stops reading a utility process whose listeners the app has removed', async () => {
  const notes = `require('fs').readdirSync(require('os').tmpdir(), { recursive: true }).filter((name) => name.endsWith('.notes')).length`;
  const before = await app.inMain(notes);
  await app.inMain(`globalThis.child = require('electron').utilityProcess.fork(require('path').resolve('idle.cjs'));
    await require('events').once(child, 'message')`);
  expect(await app.inMain(notes)).toBe(before + 1);
  await app.inMain('child.removeAllListeners().kill()');
  await expect.poll(() => app.inMain(notes)).toBe(before);
});

it("runs no getter of a listener's with block in the search for stores", async () => {
  await app.inPage(
    `window.reads = 0; with ({ get total() { return reads++; } }) addEventListener('ping', () => total)`,
  );
  await app.get('/dev/stores-state');
  expect(await app.inPage('reads')).toBe(0);
});

it('gives up on exceptions that are thrown on through a deep stack, and says so', async () => {
  const { ran } = await app.post('/ipc/invoke/rethrow?ran=true');
  expect(ran).toMatchObject({ caught: [{ message: 'Error: deep' }], gaps: [expect.stringContaining('later ones')] });
});

it('names a busy page, also with ran and effects', async () => {
  await app.inPage(`document.body.innerHTML = '<button>Go</button>';
    document.querySelector('button').onclick = () => { for (const end = Date.now() + 8000; Date.now() < end; ); }`);
  const reply = await app.post('/ui/click?ran=true&effects=true&timeout=3000', { name: 'Go' });
  expect(reply).toMatchObject({ ok: false, ran: expect.any(Object), effects: expect.any(Object) });
});
