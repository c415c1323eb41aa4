// What reaches the logs other than through the console of main or of a page.
import { transformSync } from 'esbuild';
import { spawn } from 'node:child_process';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createPlainApp } from '../support/appFolder.js';
import { clientFor } from '../support/client.js';
import { follow, freePort, remove, sharedApp } from '../support/launch.js';
import { CLI, electronOn, envIn, plainMain, runApp, scratchHome, sharedRun } from '../support/run.js';

const FAILING = `type Unused = 1;\n\nsetTimeout(function fail(): void {\n  throw new Error('gave ' + 'up');\n});`;

const files = {
  'print.cjs': `const fs = require('node:fs');
    module.exports = (tag) => {
      process.stdout.write('\\x1b[31merror\\x1b[39m: ' + tag + ' in ');
      const bytes = Buffer.from('piéces\\n');
      process.stdout.write(bytes.subarray(0, 3));
      process.stdout.write(new Uint8Array(bytes.subarray(3)));
      console.log(tag, 'console', process.stdout.isTTY);
      console._stderr.write(tag + ' stack\\n    at f (a.js:1:1)\\n');
      fs.writeSync(1, JSON.stringify({ level: 40, time: 1, msg: tag + ' record', password: 'SECRET' }) + '\\n');
      fs.writeSync(2, Buffer.from('--' + tag + ' range\\n--'), 2, tag.length + 7);
    };`,
  'child.cjs': `const tag = process.argv[2];
    require('./print.cjs')(tag);
    console.warn(tag, 'password', 'SECRET');
    process.parentPort.postMessage({ env: { ...process.env }, execArgv: process.execArgv });`,
  'failing.cjs': transformSync(FAILING, { loader: 'ts', sourcefile: 'failing.ts', sourcemap: 'inline' }).code,
  'workers.html': `<script src="workers.js"></script>`,
  'workers.js': `new Worker('web.js'); navigator.serviceWorker.register('service.js');`,
  'web.js': `console.warn('pagework web'); throw new Error('pagework web failed');`,
  'service.js': `console.info('pagework service');`,
};

const printedAs = (tag, isTerminal) => [
  ['error', `error: ${tag} in piéces`],
  ['info', `${tag} console ${isTerminal}`],
  ['error', `${tag} stack\n    at f (a.js:1:1)`],
  ['warn', `${tag} record`],
  ['warn', `${tag} range`],
];

/** Of any source, so that a second copy from the command's output would show. */
async function expectLogged(app, tag, source, expected) {
  const logged = async () => (await app.logs(`search=${tag}`)).map((entry) => [entry.source, entry.level, entry.msg]);
  await expect.poll(logged).toEqual(expected.map((entry) => [source, ...entry]));
  expect((await app.get(`/dev/logs?search=${tag}`)).raw).not.toContain('SECRET');
}

describe.each([
  ['under run', () => sharedRun({ files })],
  ['with the library', () => sharedApp({ files })],
])('%s', (_name, start) => {
  const app = start();
  const fork = (file, args, options) =>
    `require('electron').utilityProcess.fork(${JSON.stringify(`${app.folder}/${file}`)}, ${JSON.stringify(args)}, ${JSON.stringify(options)})`;

  it('has each line that main writes once, and leaves the output as it is', async () => {
    await app.inMain(`require('./print.cjs')('raw')`);
    await app.printed(/raw range\n/);
    await app.printed(/raw record/);
    expect(app.output()).toContain('\x1b[31merror\x1b[39m: raw in ');
    await expectLogged(app, 'raw', 'main', printedAs('raw'));
  });

  it('has a record of pino once, however it is written, and a line that has no end', async () => {
    await app.inMain(`const pino = require('pino');
      pino().info('direct sync'); pino(process.stdout).info('direct stream');
      pino(pino.destination({ sync: false })).info('direct async');
      pino({ transport: { target: 'pino/file' } }).info('direct thread');
      pino.destination({ dest: 2, sync: false }).write('direct text\\n')`);
    for (const word of ['async', 'thread', 'text']) await app.printed(new RegExp(`direct ${word}`));
    await app.inMain(`process.stdout.write('direct question? ')`);
    await expect.poll(() => app.logs('search=direct+question')).toHaveLength(1);
    await app.inMain(`process.stdout.write('\\n')`);
    const records = ['sync', 'stream', 'async', 'thread'].map((word) => ['info', `direct ${word}`]);
    await expectLogged(app, 'direct', 'main', [...records, ['warn', 'direct text'], ['info', 'direct question?']]);
  });

  it("takes no write for that of a Console to a file, and leaves fs.write's promise as it is", async () => {
    const written =
      await app.inMain(`new console.Console(new (require('node:stream').PassThrough)()).log('mixed first');
      process.stdout.write('mixed second\\n');
      await require('node:util').promisify(require('node:fs').write)(1, 'mixed third\\n')`);
    expect(written).toEqual({ bytesWritten: 12, buffer: 'mixed third\n' });
    await expectLogged(
      app,
      'mixed',
      'main',
      ['first', 'second', 'third'].map((word) => ['info', `mixed ${word}`]),
    );
  });

  it.each(['inherit', 'pipe', 'ignore'])('has the lines of a utility process with stdio %s', async (stdio) => {
    const tag = `side-${stdio}`;
    const seen = await app.inMain(`{
      const child = ${fork('child.cjs', [tag], { stdio, serviceName: 'Indexer', env: { ONLY: 'this' } })};
      child.stdout?.pipe(process.stdout);
      child.stderr?.pipe(process.stderr);
      const [told] = await require('node:events').once(child, 'message');
      ({ ...told, pid: child.pid, hasPipe: child.stdout !== null }) }`);
    expect(seen).toMatchObject({ env: { ONLY: 'this' }, execArgv: [], hasPipe: stdio === 'pipe' });
    expect(Object.keys(seen.env).filter((name) => /NODE_OPTIONS|HARNESS|HOME/.test(name))).toEqual([]);
    if (stdio !== 'ignore')
      for (const end of ['record', 'password SECRET']) await app.printed(new RegExp(`${tag} ${end}`));
    await expectLogged(app, tag, 'utility', [...printedAs(tag), ['warn', `${tag} password [redacted]`]]);
    expect(app.output().includes(tag)).toBe(stdio !== 'ignore');
    expect(await app.logs(`source=utility&search=indexer+${tag}+range`)).toMatchObject([
      { from: `Indexer (pid ${seen.pid})` },
    ]);
  });

  it('has the uncaught error of a utility process in its source, and in the effects of the call that started it', async () => {
    const js = `await require('node:events').once(${fork('failing.cjs')}, 'exit')`;
    const { data, effects } = await app.post('/test/execute?process=main&effects=true', { js });
    expect(data).not.toEqual([0]);
    const entry = {
      source: 'utility',
      from: expect.stringMatching(/^failing.cjs \(pid \d+\)$/),
      kind: 'uncaught',
      msg: expect.stringMatching(/^Uncaught Error: gave up\n.*failing\.ts:4:9/),
    };
    expect(effects.logs).toContainEqual(expect.objectContaining(entry));
    await app.printed(/Error: gave up[^]*Node\.js v/);
    expect(await app.logs('search=failing.')).toMatchObject([entry]);
  });

  it.each([false, true])('has the lines and the error of a thread, with stdout: %s', async (stdout) => {
    const tag = `thread-${stdout}`;
    const code = `console.log('${tag} out'); require('node:worker_threads').parentPort.once('message', () => { throw new Error('${tag} failed'); })`;
    const read = await app.inMain(`{
      const { once } = require('node:events');
      const worker = new (require('node:worker_threads').Worker)(${JSON.stringify(code)}, { eval: true, stdout: ${stdout} });
      const [chunk] = await once(worker.stdout, 'data');
      worker.postMessage(0);
      await once(worker, 'error');
      String(chunk) }`);
    expect(read).toBe(`${tag} out\n`);
    await expectLogged(app, tag, 'worker', [
      ['info', `${tag} out`],
      ['error', expect.stringContaining(`Uncaught Error: ${tag} failed`)],
    ]);
    expect((await app.logs(`search=${tag}`))[0].from).toMatch(/^thread \d/);
  });

  it('has the error of a thread once, though Node throws it again in main', async () => {
    await app.inMain(`{
      const thrown = require('node:events').once(process, 'uncaughtException');
      new (require('node:worker_threads').Worker)("throw new Error('nobody ' + 'listens')", { eval: true });
      void await thrown }`);
    expect(await app.logs('search=nobody+listens')).toMatchObject([{ source: 'worker', kind: 'uncaught' }]);
  });

  it('has an unhandled rejection once', async () => {
    await app.inMain(`void Promise.reject(new Error('never ' + 'caught'))`);
    await app.printed(/rejection id/);
    expect(await app.logs('search=never+caught')).toMatchObject([{ kind: 'uncaught' }]);
    expect(await app.logs('search=UnhandledPromise')).toEqual([]);
  });

  it("has the lines of a page's workers", async () => {
    await app.inMain(`void new (require('electron').BrowserWindow)().loadFile('workers.html')`);
    const logged = async () => (await app.logs('search=pagework')).toSorted((a, b) => a.msg.localeCompare(b.msg));
    await expect.poll(logged).toMatchObject([
      { source: 'worker', from: 'service worker service.js', level: 'info', msg: 'pagework service' },
      { source: 'worker', from: 'web worker web.js', level: 'warn', msg: 'pagework web', window: expect.any(Number) },
      { source: 'worker', from: 'web worker web.js', level: 'error', kind: 'uncaught' },
    ]);
  });
});

it('has an error in loading the main file once', async () => {
  const app = await runApp({ files: { 'main.cjs': `throw new Error('does not ' + 'load');` }, waitFor: 'nothing' });
  await app.printed(/does not load/);
  const client = await app.gateway();
  await expect.poll(() => client.logs('search=does+not+load')).toMatchObject([{ source: 'main', kind: 'uncaught' }]);
});

it.runIf(process.platform === 'linux')('in a terminal, has the same lines and changes no byte', async () => {
  // Once main has opened its own streams on a terminal, a child no longer inherits them.
  const main = plainMain(`await app.whenReady();
    await require('node:events').once(require('electron').utilityProcess.fork(__dirname + '/child.cjs', ['tty-side']), 'message');
    require('./print.cjs')('tty-main');
    console.log('END');`);
  const [home, port, folder] = [await scratchHome(), await freePort(), await createPlainApp({ ...files, ...main })];
  onTestFinished(() => remove(folder));
  const shownBy = async (...words) => {
    const line = `exec ${[...words, ...electronOn(folder)].map((word) => `'${word}'`).join(' ')}`;
    const terminal = follow(spawn('script', ['-qec', line, '/dev/null'], { env: envIn(home), detached: true }));
    onTestFinished(terminal.kill);
    terminal.child.stdout.setEncoding('utf8');
    await terminal.printed(/END/);
    return terminal
      .output()
      .split('\n')
      .filter((text) => text.includes('tty-'));
  };
  const [bare, watched] = await Promise.all([shownBy(), shownBy(process.execPath, CLI, 'run', '--port', port, '--')]);
  expect([watched, watched.length]).toEqual([bare, 11]);
  const app = clientFor(port);
  await expectLogged(app, 'tty-main', 'main', printedAs('tty-main', true));
  expect(await app.logs('source=utility&search=console')).toMatchObject([{ msg: 'tty-side console true' }]);
});
