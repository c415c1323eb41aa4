import { createPackage } from '@electron/asar';
import { spawn } from 'node:child_process';
import { cp, mkdir, readdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { inRoot } from '../../scripts/lib/paths.js';
import { createPlainApp, writeFiles } from '../support/appFolder.js';
import { clientFor } from '../support/client.js';
import { makeRequestIn } from '../support/network.js';
import { follow, freePort, remove } from '../support/launch.js';
import { descendantsOf, stillAlive } from '../support/processes.js';
import { CLI, cli, electronOn, envIn, plainMain, runApp, scratchHome, sharedRun } from '../support/run.js';

const quoted = (args) => args.map((arg) => `'${arg}'`).join(' ');

describe('an app that knows nothing of the harness', () => {
  const ARGS = ['my file.md', '--port', '--', '$HOME'];
  const app = sharedRun({
    command: (folder) => [...electronOn(folder), ...ARGS],
    env: { NODE_OPTIONS: '--no-deprecation' },
    files: {
      ...plainMain(`
        plain.atStart = { argv: process.argv, name: app.getName(), appPath: app.getAppPath(), userData: app.getPath('userData') };
        console.log('the first line');
        await openWindow();`),
      'report.cjs': `
        const report = { hasHarness: Symbol.for('electron-dev-harness.server') in globalThis, options: process.env.NODE_OPTIONS.trim(), orders: process.env.DEV_HARNESS_RUN ?? null };
        const port = process.parentPort ?? require('node:worker_threads').parentPort;
        if (port) port.postMessage(report);
        else console.log(JSON.stringify(report));
        module.exports = report;`,
    },
  });

  it('sees its own arguments, name and paths', async () => {
    expect(await app.inMain('plain.atStart')).toEqual({
      argv: [...electronOn(app.folder), ...ARGS],
      name: 'plain',
      appPath: app.folder,
      userData: expect.stringMatching(/plain$/),
    });
    expect(app.output().match(/\[dev-harness].*/g)).toEqual([`[dev-harness] plain is at http://localhost:${app.port}`]);
  });

  it.each([
    ['worker', `new (require('node:worker_threads').Worker)(require.resolve('./report.cjs'))`],
    ['utility process', `require('electron').utilityProcess.fork(require.resolve('./report.cjs'))`],
  ])('has its %s untouched', async (_kind, start) => {
    const report = await app.inMain(`new Promise((resolve) => ${start}.once('message', resolve))`);
    expect(report).toEqual({ hasHarness: false, options: '--no-deprecation', orders: null });
  });

  it('has a child node untouched, also one that a page starts', async () => {
    const args = JSON.stringify([process.execPath, [join(app.folder, 'report.cjs')]]).slice(1, -1);
    const ask = `JSON.parse(require('node:child_process').execFileSync(${args}))`;
    const window = await app.open('openWindow', { webPreferences: { nodeIntegration: true, contextIsolation: false } });
    for (const report of [await app.inMain(ask), await app.inPage(ask, window)]) {
      expect(report).toEqual({ hasHarness: false, options: '--no-deprecation', orders: null });
    }
  });

  it('answers every core route', async () => {
    await makeRequestIn(app);
    const { routes } = (await app.get('/?all=true')).data;
    const paths = routes
      .filter(({ method, path }) => method === 'GET' && path !== '/dev/events')
      .map(({ path }) => path.replace('CHANNEL', 'echo').replace('SOURCE', 'renderer').replace('SEQ', '1'));
    for (const path of paths) expect((await app.get(path)).status, path).toBe(200);
    expect(await app.logs('search=first+line')).toHaveLength(1);
    expect((await app.post('/control/resize', { width: 500, height: 400 })).ok).toBe(true);
    expect((await app.post('/control/focus')).ok).toBe(true);
    expect((await app.post('/control/reload')).ok).toBe(true);
    expect((await app.invoke('echo', 1)).data).toEqual([1]);
    expect((await app.get('/health', { headers: { Origin: 'null' } })).reason).toBe('web-page');
  });

  it('ends run by quitting, and leaves no file behind', async () => {
    expect((await app.post('/control/quit')).ok).toBe(true);
    expect(await app.exited).toEqual([0, null]);
    expect((await readdir(app.home)).filter((name) => name.includes('harness'))).toEqual([]);
  });
});

describe('the way in', () => {
  it('reaches an ES module main before its first line, through npm', async () => {
    const app = await runApp({
      command: () => ['npm', 'run', 'dev'],
      files: {
        'package.json': { name: 'esm', main: 'main.mjs', scripts: { dev: quoted(electronOn('.')) } },
        'main.mjs': `import { app, ipcMain } from 'electron';
          ipcMain.handle('first', () => 1);
          await new Promise((resolve) => setImmediate(resolve));
          app.setName('renamed');
          (await import('./windows.cjs')).openWindow();`,
      },
    });
    expect((await app.get('/ipc/channels/first')).data.source).toBe(`${app.folder}/main.mjs:2`);
    expect((await app.invoke('first')).data).toBe(1);
    expect(app.output()).toContain('renamed is at');
  });

  it("works from a folder with spaces and quotes, and behind a launcher that hides the app's output", async () => {
    const home = await scratchHome();
    const installed = join(home, 'my  "odd" földer');
    await cp(inRoot('dist/testing'), installed, { recursive: true });
    await symlink(inRoot('node_modules'), join(home, 'node_modules'));
    const command = (folder) => ['sh', '-c', `${quoted(electronOn(folder))} >/dev/null 2>&1`];
    const app = await runApp({ home, command, cliPath: join(installed, 'cli.cjs') });
    expect((await app.invoke('count')).data).toBe(1);
  });

  it('serves an app that opens no window', async () => {
    const app = await runApp({ files: plainMain(''), waitFor: 'server' });
    expect((await app.get('/ipc/channels?type=send')).count).toBe(2);
  });

  it('is named as a way to miss the app, while one runs whose script has replaced NODE_OPTIONS', async () => {
    const app = await runApp({
      files: plainMain(`await openWindow(); console.log('open')`),
      command: (folder) => ['env', 'NODE_OPTIONS=', ...electronOn(folder)],
      waitFor: 'nothing',
    });
    await app.printed(/open/);
    const { reason, recovery } = await (await app.gateway()).invoke('count');
    expect([reason, recovery]).toEqual(['app-starting', expect.stringContaining('sets NODE_OPTIONS')]);
  });

  it('may be a script that calls run itself, whose options give way to those that were typed', async () => {
    const port = await freePort();
    const inner = ['env', 'NODE_OPTIONS=', process.execPath, CLI, 'run', '--port', '0', '--bridge', 'inner'];
    const app = await runApp({
      options: ['--port', String(port)],
      command: (folder) => [...inner, ...electronOn(folder)],
    });
    expect([app.port, (await app.invoke('echo')).meta.hint]).toEqual([
      port,
      expect.stringContaining('no inner.invoke'),
    ]);
    await app.post('/control/quit');
    await app.exited;
    expect(app.output().match(/\[dev-harness]/g)).toHaveLength(1);
  });

  it('stays out of an asar', async () => {
    const folder = await createPlainApp({
      'packed/package.json': { name: 'packed' },
      'packed/index.js': `const { app, ipcMain } = require('electron');
        app.whenReady().then(() => console.log('touched:', Object.hasOwn(ipcMain, 'emit')));`,
    });
    onTestFinished(() => remove(folder));
    await createPackage(join(folder, 'packed'), join(folder, 'app.asar'));
    const app = await runApp({ folder, command: () => electronOn('app.asar'), waitFor: 'nothing' });
    await app.printed(/touched: false/);
    await app.printed(/Not started: this is a packaged app/);
  });
});

describe('the end of the command', () => {
  const tidy = plainMain(`app.on('before-quit', () => console.log('tidied up')); await openWindow();`);

  // It races the start of the harness's thread.
  it('passes on the status of an app that exits at once', { repeats: 9 }, async () => {
    const app = await runApp({ files: plainMain('app.exit(7)'), waitFor: 'nothing' });
    expect(await app.exited).toEqual([7, null]);
    expect(app.output()).not.toContain('without having started');
  });

  it('lets Electron exit before it has loaded an app', { repeats: 2 }, async () => {
    const ended = await cli(['run', ...electronOn('--version')]);
    expect(ended).toMatchObject({ status: 0, stdout: expect.stringMatching(/^v\d+\./) });
  });

  it('leaves no file behind after an app that quits at ready, as a second instance does', async () => {
    const app = await runApp({
      files: plainMain(`await app.whenReady(); session.defaultSession; app.quit(); openWindow();`),
      waitFor: 'nothing',
    });
    await app.exited;
    expect((await readdir(app.home)).filter((name) => name.includes('harness'))).toEqual([]);
  });

  it('clears up after an app that was killed, and not after one that runs', async () => {
    const killed = await runApp();
    const { home } = killed;
    const running = await runApp({ home });
    await killed.kill();
    const pids = [(await running.ready()).pid, (await (await runApp({ home })).ready()).pid];
    const owners = async () =>
      (await readdir(home)).flatMap((name) => Number(/^electron-dev-harness-(\d+)/.exec(name)?.[1]) || []);
    await expect.poll(async () => new Set(await owners())).toEqual(new Set(pids));
  });

  it.each(['SIGTERM', 'SIGINT', 'SIGHUP'])('passes %s on, so that the app can tidy up', async (signal) => {
    const app = await runApp({ files: tidy });
    app.child.kill(signal);
    expect(await app.exited).toEqual([0, null]);
    await app.printed(/tidied up/);
  });

  it('ends an app whose launcher dies without passing the signal on, and dies as that did', async () => {
    const app = await runApp({ files: tidy, command: (folder) => ['sh', '-c', `${quoted(electronOn(folder))}; true`] });
    const running = descendantsOf(app.child.pid);
    app.child.kill('SIGTERM');
    expect(await app.exited).toEqual([null, 'SIGTERM']);
    await app.printed(/tidied up/);
    await expect.poll(() => stillAlive(running)).toEqual([]);
  });

  describe('with an app that takes a while to clean up', () => {
    const slow = (ms) => ({
      ...plainMain(`app.once('will-quit', (event) => {
          event.preventDefault();
          setTimeout(() => (console.log('tidied up'), app.exit()), ${ms});
        });
        await openWindow();`),
      'launcher.cjs': `const app = require('node:child_process').spawn(process.argv[2], process.argv.slice(3), { stdio: 'inherit' });
        process.on('SIGTERM', () => (app.kill(), process.exit()));`,
      'watcher.cjs': `require('node:child_process').spawn(process.argv[2], process.argv.slice(3), { stdio: 'inherit' });
        setInterval(() => {}, 1000);`,
    });

    it('lets a signal to the whole group arrive once', async () => {
      const app = await runApp({ files: slow(800) });
      process.kill(-app.child.pid, 'SIGINT');
      expect(await app.exited).toEqual([0, null]);
      await app.printed(/tidied up/);
    });

    it('does not repeat a signal that the launcher has passed on', async () => {
      const command = (folder) => [process.execPath, 'launcher.cjs', ...electronOn(folder)];
      const app = await runApp({ files: slow(800), command });
      app.child.kill('SIGTERM');
      await app.printed(/tidied up/);
    });

    it('ends its watcher afterwards', async () => {
      const command = (folder) => [
        'sh',
        '-c',
        `${quoted([process.execPath, 'watcher.cjs', ...electronOn(folder)])}; true`,
      ];
      const app = await runApp({ files: slow(3500), command });
      const running = descendantsOf(app.child.pid);
      app.child.kill('SIGTERM');
      await app.printed(/tidied up/);
      await expect.poll(() => stillAlive(running)).toEqual([]);
    });
  });

  it('holds the command up for a slow reader, and loses none of its output', async () => {
    const home = await scratchHome();
    const script = 'seq 300000; touch written; kill -TERM $$';
    const line = `${quoted([process.execPath, CLI, 'run', '--port', '0', 'sh', '-c', script])} | (sleep 1; ls written; wc -l)`;
    const shell = follow(spawn('sh', ['-c', line], { cwd: home, env: envIn(home), detached: true }));
    onTestFinished(shell.kill);
    expect((await shell.printed(/^ *(\d+)$/m))[1]).toBe('300000');
    expect(shell.output()).not.toMatch(/^written$/m);
  });

  it('ends the app when the npx that started it is told to end', async () => {
    const [home, folder] = [await scratchHome(), await createPlainApp(tidy)];
    await mkdir(join(folder, 'node_modules/.bin'));
    await symlink(CLI, join(folder, 'node_modules/.bin/electron-dev-harness'));
    const args = ['--offline', 'electron-dev-harness', 'run', '--', ...electronOn('.')];
    const npx = follow(spawn('npx', args, { cwd: folder, env: envIn(home), detached: true }));
    onTestFinished(() => npx.kill().then(() => remove(folder)));
    await npx.client();
    const running = descendantsOf(npx.child.pid);
    npx.child.kill('SIGTERM');
    await npx.printed(/tidied up/);
    await expect.poll(() => stillAlive(running)).toEqual([]);
  });

  it.runIf(process.platform === 'linux')("lets a terminal's Ctrl-C arrive once", async () => {
    const home = await scratchHome();
    await writeFiles(home, {
      'count.cjs': `let count = 0;
        process.on('SIGINT', () => ++count === 1 && process.kill(process.ppid, 'SIGTERM'));
        process.on('SIGTERM', () => process.exit(console.log('interrupts ' + count)));
        console.log('waiting');
        setInterval(() => {}, 1000);`,
    });
    const line = `exec ${quoted([process.execPath, CLI, 'run', process.execPath, 'count.cjs'])}`;
    const terminal = follow(
      spawn('script', ['-qec', line, '/dev/null'], { cwd: home, env: envIn(home), detached: true }),
    );
    onTestFinished(terminal.kill);
    await terminal.printed(/waiting/);
    terminal.child.stdin.write('\x03');
    expect((await terminal.printed(/interrupts (\d+)/))[1]).toBe('1');
  });

  it('says so if no Electron was started, and keeps the status and the output', async () => {
    const ended = await cli(['run', 'node', '-e', 'console.log(process.argv[1]); process.exit(3)', '--', '--port']);
    expect(ended).toMatchObject({ status: 3, stdout: '--port\n' });
    expect(ended.stderr).toMatch(/ended without having started an Electron.*NODE_OPTIONS/);
  });

  it('names ELECTRON_RUN_AS_NODE, which editors leave in their terminals', async () => {
    const ended = await cli(['run', '--', electronOn()[0], '-e', '0'], { env: { ELECTRON_RUN_AS_NODE: '1' } });
    expect(ended.stderr).toContain('ELECTRON_RUN_AS_NODE is set');
  });

  it('keeps the harness and its port through app.relaunch()', async () => {
    const app = await runApp();
    const { pid } = await app.ready();
    await app.inMain(`require('electron').app.relaunch()`);
    await app.post('/control/quit');
    const next = clientFor(app.port);
    await expect.poll(async () => (await next.ready()).pid, { timeout: 30_000 }).not.toBe(pid);
    const relaunched = (await next.ready()).pid;
    onTestFinished(() => void process.kill(relaunched, 'SIGKILL'));
    expect([(await next.invoke('count')).data, await next.inMain('process.env.NODE_OPTIONS ?? null')]).toEqual([
      1,
      null,
    ]);
  });
});

describe('a mistake on the command line', () => {
  it.each([
    [['run'], 'needs the command', 2],
    [['run', '--prot', '1', '--', 'x'], 'no option --prot. Nearest: --port', 2],
    [['run', '--port', '--', 'x'], '--port needs a value', 2],
    [['run', '--port=70000', 'x'], '--port 70000: must be a whole number', 2],
    [['run', '--port', '1', '--port', '2', 'x'], 'given twice', 2],
    [['run', '--metadata', 'absent.json', 'x'], 'absent.json: ENOENT', 2],
    [['rnu'], 'Nearest: run', 2],
    [['npm', 'start'], 'run -- COMMAND', 2],
    [['ls', 'all'], 'ls takes no "all"', 2],
    [['run', '--', 'no-such-program'], 'There is no program "no-such-program"', 127],
    [['run', '--', 'npm run dev'], 'Leave the quotes off', 127],
    [['run', '--', 'DEBUG=1', 'npm', 'start'], 'Set variables before', 127],
  ])('%j is named', async (args, cause, status) => {
    expect(await cli(args)).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(cause) });
  });

  it.each([[[]], [['--help']], [['run', '-h']]])('%j prints the usage', async (args) => {
    expect(await cli(args)).toMatchObject({ status: 0, stdout: expect.stringContaining('--metadata FILE') });
  });
});
