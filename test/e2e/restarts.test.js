import { spawn } from 'node:child_process';
import { describe, expect, it, onTestFinished } from 'vitest';
import { connect } from '../../dist/testing/client.mjs';
import { writeFiles } from '../support/appFolder.js';
import { clientFor } from '../support/client.js';
import { follow, freePort } from '../support/launch.js';
import { descendantsOf, stillAlive } from '../support/processes.js';
import { CLI, cli, electronOn, envIn, plainMain, runApp, scratchHome } from '../support/run.js';

const MAIN = plainMain(`
  console.log('password', 'hunter2xyz');
  ipcMain.handle('crash', () => (console.log('last words'), process.crash()));
  ipcMain.handle('wait', () => require('node:child_process').execSync('sleep 1000'));
  ipcMain.handle('spin', () => { for (;;); });
  await openWindow();`);

/** A dev server: each line on its input signals Electron and starts the next, as a rebuild does. */
const WATCHER = `
  const [program, ...args] = process.argv.slice(2);
  let child;
  console.log('\\x1b[32mwatching\\x1b[0m');
  require('node:readline').createInterface(process.stdin).on('line', () => {
    child?.kill();
    child = require('node:child_process').spawn(program, args, { stdio: ['ignore', 1, 2] });
  });`;

async function watched({ files = MAIN, ...options } = {}) {
  const command = (folder) => [process.execPath, 'watcher.cjs', ...electronOn(folder)];
  const app = await runApp({ files: { ...files, 'watcher.cjs': WATCHER }, command, waitFor: 'nothing', ...options });
  return { ...app, ...(await app.gateway()), rebuild: () => app.child.stdin.write('\n') };
}

describe('before there is an app', () => {
  it('run answers with the output so far, and holds a wait until a window is ready', async () => {
    const app = await watched();
    await app.printed(/watching/);
    const obstacle = { reason: 'app-starting', data: { output: ['watching'] } };
    expect(await app.invoke('count')).toMatchObject({ code: 'NOT_INITIALIZED', mayHaveRun: false, ...obstacle });
    expect(await app.get('/health')).toMatchObject(obstacle);
    expect(await app.get('/health/?wait=50')).toMatchObject(obstacle);
    expect(await app.logs()).toMatchObject([{ seq: 1, source: 'command', msg: 'watching' }]);
    expect((await cli(['ls'], app)).stdout).toMatch(/STATE\n.* app-starting\n/);
    expect((await app.get('/', { headers: { Accept: 'text/html' } })).raw).toContain('<!doctype html>');

    const [health, client] = [app.get('/health?wait=30000'), connect({ port: app.port })];
    app.rebuild();
    expect([(await health).data.ready, await (await client).invoke('count')]).toEqual([true, 1]);
  });

  it('the guard is the same', async () => {
    const app = await watched({ env: { DEV_HARNESS_TOKEN: 't' } });
    const Authorization = 'Bearer t';
    for (const [headers, reason] of [
      [{}, 'bad-token'],
      [{ Authorization, Origin: 'http://example.test' }, 'web-page'],
      [{ Authorization, Host: 'example.test' }, 'bad-host'],
    ]) {
      expect((await app.get('/dev/logs', { headers })).reason).toBe(reason);
      expect((await app.post('/control/restart', undefined, { headers })).reason).toBe(reason);
    }
    expect((await app.get('/dev/logs', { headers: { Authorization } })).ok).toBe(true);
  });

  it('a request that has waited needs the token that the app then gives', async () => {
    const start = `require('electron-dev-harness/testing').startTestingServer({ token: 't' }); await openWindow();`;
    const app = await watched({ files: plainMain(start) });
    const waiting = app.get('/health?wait=30000');
    await app.get('/dev/logs');
    app.rebuild();
    expect((await waiting).reason).toBe('bad-token');
  });

  it('ls names a throw at start-up', async () => {
    const app = await runApp({ files: { 'main.cjs': `throw new Error('No config');` }, waitFor: 'server' });
    await expect.poll(async () => (await cli(['ls'], app)).stdout).toMatch(/ startup-error\n/);
  });

  it('an ES module that awaits ready is told so', async () => {
    const app = await runApp({
      waitFor: 'nothing',
      files: {
        'package.json': { name: 'stuck', main: 'main.mjs' },
        'main.mjs': `import { app } from 'electron'; await app.whenReady();`,
      },
    });
    const client = await app.gateway();
    await expect
      .poll(async () => (await client.get('/health')).detail, { timeout: 30_000 })
      .toMatch(/has loaded, but Electron's ready event has not come.*top-level await/);
  });
});

describe('a crash', () => {
  it('is the answer of the call in flight, with the last logs, and the next start knows of it', async () => {
    const app = await watched();
    app.rebuild();
    const { pid } = await app.ready();
    const { cursor } = (await app.get('/dev/logs')).data;
    const reply = await app.invoke('crash');
    expect(reply).toMatchObject({ reason: 'app-exited', mayHaveRun: true, data: { signal: expect.any(String) } });
    expect(reply.data.logs.slice(-2)).toMatchObject([{ msg: 'last words' }, { level: 'fatal', kind: 'crash' }]);
    expect(await app.invoke('count')).toMatchObject({ reason: 'app-exited', mayHaveRun: false });
    const seenMeanwhile = await app.logs(`since=${cursor}`);

    const next = app.ready();
    app.rebuild();
    expect((await next).previous).toMatchObject({ pid, signal: reply.data.signal });
    const logs = await app.logs();
    expect(logs).toEqual(expect.arrayContaining(seenMeanwhile));
    expect(logs.map(({ seq }) => seq)).toEqual(logs.map((_entry, index) => index + 1));
    const [, since] = /last start. since=(\d+)/.exec((await app.get('/dev/logs?level=error')).data.hint);
    expect((await app.get(`/dev/logs?level=error&since=${since}`)).data).toEqual({
      entries: [],
      cursor: expect.any(Number),
      dropped: 0,
    });
    // Main's lines are in the command's output too, where nothing says that this one is a secret.
    expect(logs.filter(({ msg }) => /password|hunter2/.test(msg))).toMatchObject(
      Array(2).fill({ source: 'main', msg: 'password [redacted]' }),
    );
  });

  it('ends a run that is not kept, after the answer and a line on how', async () => {
    const app = await runApp({ files: MAIN });
    const { data } = await app.invoke('crash');
    await app.exited;
    expect(app.output()).toContain(`plain was ended by ${data.signal}.`);
  });

  it('on the first line leaves that line in the logs, masked', async () => {
    const files = plainMain(`console.log('password', 'hunter2xyz'); process.crash();`);
    const app = await runApp({ files, options: ['--keep'], waitFor: 'nothing' });
    const reply = await (await app.gateway()).get('/health?wait=30000');
    expect(reply).toMatchObject({
      reason: 'app-exited',
      data: { logs: [{ msg: 'password [redacted]' }, { kind: 'crash' }] },
    });
    expect(reply.raw).not.toContain('hunter2');
  });

  it('does not unmask what was logged before it was known to be a secret', async () => {
    const app = await runApp({ files: MAIN, options: ['--keep', '--redact', 'echo'] });
    await app.inMain(`console.log('trying open-sesame')`);
    await app.invoke('echo', 'open-sesame');
    const replies = [await app.invoke('crash'), await app.get('/dev/logs')];
    expect(replies.map(({ raw }) => /trying [^"]*/.exec(raw)[0])).toEqual(Array(2).fill('trying [redacted]'));
  });
});

it('a blocked Electron that the dev server has replaced is ended, and its successor has the port', async () => {
  const app = await watched();
  app.rebuild();
  const old = await app.ready();
  expect((await app.post('/ipc/invoke/spin?timeout=100')).reason).toBe('main-blocked');
  app.rebuild();
  expect(await app.ready()).toMatchObject({ port: old.port, previous: { pid: old.pid, wasBlocked: true } });
  await expect.poll(() => stillAlive([old])).toEqual([]);
});

it('a blocked Electron is ended with the program that it is waiting for', async () => {
  const app = await watched();
  app.rebuild();
  await app.ready();
  expect((await app.post('/ipc/invoke/wait?timeout=100')).data.call).toBe('execSync');
  const sleeper = descendantsOf(app.child.pid).filter(({ name }) => name === 'sleep');
  expect(sleeper).toHaveLength(1);
  app.rebuild();
  await app.ready();
  await expect.poll(() => stillAlive(sleeper)).toEqual([]);
});

describe('an exit', () => {
  it('names the error of a dev server that has failed and has taken the app with it', async () => {
    const server = `const child = require('node:child_process').spawn(process.argv[2], process.argv.slice(3), { stdio: 'inherit' });
      console.log('built in 5ms');
      process.on('SIGUSR2', () => child.once('exit', () => {
        throw Object.assign(new Error('Transform failed with 1 error:\\nmain.ts:9:3: ERROR: Unexpected "="'), { lines: Array(40).fill('x'.repeat(80)) });
      }).kill());`;
    const app = await runApp({
      files: { 'server.cjs': server },
      command: (folder) => [process.execPath, 'server.cjs', ...electronOn(folder)],
      options: ['--keep'],
    });
    await app.inPage(`console.debug('[vite] connected'), console.warn('Low on ink')`);
    await expect.poll(() => app.logs('search=ink')).toHaveLength(1);
    process.kill(await app.inMain('process.ppid'), 'SIGUSR2');
    await app.printed(/The command has ended/);
    const { detail, data } = await app.get('/health?wait=30000');
    expect(detail).toBe(
      'The app exited with code 0, and the command exited with code 1. The last error in its output is: Error: Transform failed with 1 error: main.ts:9:3: ERROR: Unexpected "="',
    );
    expect([data.command, data.output.length, data.logs.at(-1).msg]).toEqual([{ code: 1 }, 20, 'Low on ink']);
    expect(JSON.stringify(data)).not.toMatch(/connected|built in/);
  });

  it('for want of memory says so', async () => {
    const files = plainMain(`ipcMain.handle('grow', () => { for (const all = []; ; ) all.push(Array(1e6).fill(0.5)); });
      await openWindow();`);
    const command = (folder) => electronOn(folder, '--js-flags=--max-old-space-size=128');
    const app = await runApp({ files, command, options: ['--keep'] });
    expect((await app.post('/ipc/invoke/grow?timeout=60000')).detail).toMatch(/ended by SIG.*out of memory/);
  });

  it("names the app's own last throw, and no error of another program", async () => {
    const app = await runApp({
      files: plainMain(`process.on('uncaughtException', () => app.exit(1));
        ipcMain.handle('quit', () => (require('node:child_process').execSync('echo "TypeError: Not mine"', { stdio: 'inherit' }), app.exit(3)));
        ipcMain.handle('throw', () => void setTimeout(() => { throw new Error('No till'); }));
        await openWindow();`),
      options: ['--keep'],
    });
    expect(await app.invoke('quit')).toMatchObject({
      detail: expect.stringContaining('code 3'),
      recovery: expect.stringContaining('POST /control/restart'),
    });
    expect((await app.get('/health?wait=30000')).detail).toBe('The app exited with code 3.');
    await app.post('/control/restart');
    await app.invoke('throw');
    await expect.poll(async () => (await app.get('/health')).detail).toMatch(/code 1.*No till, at .*main\.cjs:\d+/);
  });

  it('before ready is no crash', async () => {
    const app = await runApp({ files: plainMain('app.exit(3)'), options: ['--keep'], waitFor: 'nothing' });
    const { detail, data } = await (await app.gateway()).get('/health?wait=30000');
    expect([detail, data.logs]).toEqual(['The app exited with code 3.', []]);
  });

  it('to relaunch is waited for', async () => {
    const app = await runApp({ options: ['--keep'] });
    const { pid } = await app.ready();
    await app.post('/test/execute?process=main', {
      js: `const { app } = require('electron'); app.relaunch(); app.exit()`,
    });
    expect(await app.get('/health?wait=30000')).toMatchObject({ ok: true, data: { previous: { pid } } });
  });
});

it.each([
  ['logs', 'console.error', /has logged this: Error: No till, at .*main\.cjs:\d+/],
  ['hides', '() => {}', /has opened no window since it started\./],
])('an app that catches and %s an error of its start-up is said to have opened no window', async (_how, hear, told) => {
  const files = plainMain(`(async () => { throw new Error('No till'); })().catch(${hear});`);
  const app = await runApp({ files, waitFor: 'server' });
  expect(await app.get('/health?wait=200')).toMatchObject({ reason: 'no-window', detail: expect.stringMatching(told) });
});

it('SIGTERM ends the watchers too, though the command does not pass it on', async () => {
  const command = (folder) => ['sh', '-c', '"$@"; true', 'sh', process.execPath, 'watcher.cjs', ...electronOn(folder)];
  const app = await watched({ command });
  app.rebuild();
  await app.ready();
  const started = descendantsOf(app.child.pid);
  app.child.kill('SIGTERM');
  await expect.poll(() => stillAlive(started)).toEqual([]);
});

it('a second copy that the command starts beside a healthy one gets a port of its own', async () => {
  const command = (folder) => ['sh', '-c', '"$@" & read go; "$@"', 'sh', ...electronOn(folder)];
  const app = await runApp({ command });
  const { pid } = await app.ready();
  app.child.stdin.write('\n');
  const [, port] = await app.printed(/is at.*is at http:\/\/localhost:(\d+)/s);
  expect((await clientFor(Number(port)).ready()).pid).not.toBe(pid);
  expect((await app.ready()).pid).toBe(pid);
});

describe('POST /control/restart', () => {
  it('ends the command and all that it has started, and answers with the new process', async () => {
    const command = (folder) => ['sh', '-c', 'sleep 1000 & "$@"', 'sh', ...electronOn(folder)];
    const app = await runApp({
      command,
      files: plainMain(`app.on('quit', () => console.log('tidied up')); await openWindow();`),
    });
    const old = await app.ready();
    const sleeper = descendantsOf(app.child.pid).filter(({ name }) => name === 'sleep');
    const { data } = await app.post('/control/restart');
    expect((await app.get('/health')).data).toMatchObject({
      ...data,
      ready: true,
      previous: { pid: old.pid, code: 0 },
    });
    expect([sleeper.length, stillAlive([old, ...sleeper])]).toEqual([1, []]);
    expect(await app.logs('search=tidied')).toHaveLength(1);
  });

  it('ends what a command that has ended has left in the background', async () => {
    const command = (folder) => ['sh', '-c', 'sleep 1000 & "$@"', 'sh', ...electronOn(folder)];
    const app = await runApp({ command, options: ['--keep'] });
    const sleeper = descendantsOf(app.child.pid).filter(({ name }) => name === 'sleep');
    await app.post('/control/quit');
    await app.printed(/The command has ended/);
    expect(stillAlive(sleeper)).toHaveLength(1);
    expect([(await app.post('/control/restart')).ok, stillAlive(sleeper)]).toEqual([true, []]);
  });

  it("keeps the app's own token while there is no app, and drops it when a start has none", async () => {
    const start = `require('electron-dev-harness/testing').startTestingServer({ token: 't' }); await openWindow();`;
    const app = await runApp({ files: plainMain(start), options: ['--keep'], waitFor: 'server' });
    const options = { headers: { Authorization: 'Bearer t' } };
    await app.post('/control/quit', undefined, options);
    expect((await app.get('/dev/logs')).reason).toBe('bad-token');
    await writeFiles(app.folder, plainMain('await openWindow();'));
    await app.post('/control/restart', undefined, options);
    expect((await app.get('/health')).ok).toBe(true);
  });

  it('leaves unsaved work alone unless it is forced', async () => {
    const app = await runApp();
    const { pid } = await app.ready();
    await app.inPage(`onbeforeunload = (event) => event.preventDefault()`);
    expect(await app.post('/control/restart')).toMatchObject({
      reason: 'unsaved-work',
      recovery: expect.stringContaining('POST /control/restart?force=true'),
    });
    expect((await app.post('/control/restart?forse=true')).reason).toBe('unknown-option');
    expect((await app.ready()).pid).toBe(pid);
    expect((await app.post('/control/restart', { force: true })).data.pid).not.toBe(pid);
  });

  it('ends a blocked app, and two at once make one start', async () => {
    const app = await runApp({ files: MAIN });
    await app.post('/ipc/invoke/spin?timeout=100');
    const client = await connect({ port: app.port, timeout: 0 }).catch((error) => error);
    expect(client.reason).toBe('main-blocked');
    const [first, second] = await Promise.all([app.post('/control/restart'), app.post('/control/restart')]);
    expect([first.ok, second.data]).toEqual([true, first.data]);
    expect((await app.invoke('count')).data).toBe(1);
  });

  it('with --keep brings back a command that has ended, and says why if that fails', async () => {
    const command = (folder) => [
      'sh',
      '-c',
      'test -e fixed || { echo "no such module" >/dev/stderr; exit 3; }; exec "$@"',
      'sh',
      ...electronOn(folder),
    ];
    const app = await runApp({ command, options: ['--keep'], waitFor: 'nothing' });
    await app.printed(/The command has ended/);
    const client = await app.gateway();
    const failure = { reason: 'app-exited', data: { code: 3, output: ['no such module'] } };
    expect(await client.get('/health?wait=60000')).toMatchObject(failure);
    expect(await client.post('/control/restart')).toMatchObject(failure);
    await writeFiles(app.folder, { fixed: '' });
    expect((await client.post('/control/restart')).ok).toBe(true);
    await client.post('/control/quit');
    expect(await client.get('/health?wait=60000')).toMatchObject({ reason: 'app-exited', data: { code: 0 } });
    app.child.kill('SIGTERM');
    expect(await app.exited).toEqual([0, null]);
  });

  it('says that it needs run', async () => {
    const files = plainMain(`await require('electron-dev-harness/testing').startTestingServer(); await openWindow();`);
    const app = await runApp({ files, bare: true });
    expect((await app.post('/control/restart')).reason).toBe('needs-run');
    await app.inMain('void setTimeout(() => { for (;;); }, 50)');
    await expect.poll(async () => (await app.get('/health')).data.notReady?.reason).toBe('main-blocked');
    expect((await app.post('/control/restart?timeout=600000')).recovery).toContain('kill -9');
  });
});

it('keeps the count of repeats from one start to the next, and the level of a line of the command', async () => {
  const files = plainMain(`require('node:child_process').execSync('echo error: not built', { stdio: 'inherit' });
    for (const _ of 'abc') console.log('over again');
    await app.whenReady();
    await openWindow();`);
  const app = await runApp({ files });
  expect((await app.post('/control/restart')).ok).toBe(true);
  const { entries } = (await app.get('/dev/logs?search=over+again')).data;
  expect(entries).toMatchObject([{ times: 3 }, { times: 3 }]);
  expect(await app.logs(`search=over+again&since=${entries[0].seq - 1}`)).toHaveLength(4);
  const failed = { source: 'command', msg: 'error: not built' };
  expect(await app.logs('level=error&search=built')).toMatchObject([failed, failed]);
});

it.runIf(process.platform === 'linux')('in a terminal the command keeps it, and its output is logged', async () => {
  const [home, port] = [await scratchHome(), await freePort()];
  await writeFiles(home, {
    'tool/bin.cjs': `require('./part.cjs');`,
    'tool/part.cjs': '',
    'server.cjs': `console.log('\\x1b[31mterminal\\x1b[0m', process.stdout.isTTY, process.stderr.isTTY);
      require('node:child_process').execFileSync(process.execPath, ['-p', '"only for my parent"']);
      // As concurrently starts a tool: by a link, with sockets for its output.
      require('node:fs').symlinkSync('tool/bin.cjs', 'link');
      require('node:child_process').execFileSync(process.execPath, ['link'], { stdio: 'pipe' });
      process.stdin.setRawMode(true).on('data', (key) => console.error('key ' + key));
      console.log('listening');`,
  });
  const line = `exec '${process.execPath}' '${CLI}' run --port ${port} '${process.execPath}' server.cjs`;
  // Node has then looked up the tool's folder before, as it has when the harness is in the same project.
  const env = { ...envIn(home), NODE_OPTIONS: `--require ${JSON.stringify(`${home}/tool/part.cjs`)}` };
  const terminal = follow(spawn('script', ['-qec', line, '/dev/null'], { cwd: home, env, detached: true }));
  onTestFinished(terminal.kill);
  await terminal.printed(/listening/);
  terminal.child.stdin.write('r');
  await terminal.printed(/key r/);
  expect(terminal.output()).toContain('\x1b[31mterminal');
  await expect
    .poll(async () => (await clientFor(port).logs('source=command')).map(({ msg }) => msg))
    .toEqual(['terminal true true', 'listening', 'key r']);
});
