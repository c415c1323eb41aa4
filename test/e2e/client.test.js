import { execFile } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { mkdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { inRoot, root } from '../../scripts/lib/paths.js';
import { createPlainApp, writeFiles } from '../support/appFolder.js';
import { snippet } from '../support/docs.js';
import { runExample } from '../support/example.js';
import { freePort, remove, sharedApp } from '../support/launch.js';
import { envIn, runApp, scratchHome } from '../support/run.js';

const loadClient = () => import(inRoot('dist/testing/client.mjs'));

/** What a script prints. It has to end by itself. */
async function probe(code, { home, cwd, env, type = 'module' }) {
  const args = [`--input-type=${type}`, '--eval', code];
  return (await promisify(execFile)(process.execPath, args, { cwd, env: envIn(home, env) })).stdout.trim();
}

const WHICH = `import { connect } from ${JSON.stringify(inRoot('dist/testing/client.mjs'))};
  await connect().then(async (app) => console.log((await app.health()).appPath), (error) => console.log(error.reason, error.detail));`;

describe('an app', () => {
  const lab = sharedApp();
  const connected = async () => (await loadClient()).connect({ port: lab.port });

  it('gets and gives what JSON lacks, and keeps previews as they came', async () => {
    const app = await connected();
    const values = [
      new Map([[1, new Set([2n])]]),
      new Date(0),
      new Uint8Array([1, 2]),
      undefined,
      NaN,
      [1],
      { args: 1, $js: 'own' },
    ];
    expect(await app.invoke('echo', ...values)).toEqual(values);
    expect(await app.invoke('echo')).toEqual([]);
    expect(await app.execute('[new Date(0), () => 1]')).toEqual([new Date(0), { $js: 'Function', value: '() => 1' }]);
  });

  it('throws failures with their code, detail and recovery', async () => {
    const { HarnessError } = await loadClient();
    const error = await (await connected()).invoke('ecoh').catch((thrown) => thrown);
    expect(error).toBeInstanceOf(HarnessError);
    expect(error).toMatchObject({ code: 'NOT_FOUND', detail: expect.stringContaining('ecoh'), mayHaveRun: false });
    expect(error.message).toContain(error.recovery);
    await expect((await connected()).invoke('echo', () => {})).rejects.toThrow('cannot be sent (Function)');
    await expect((await connected()).click('#a')).rejects.toThrow('app.click({ ref,');
  });

  it('gives its advice in terms of its own methods', async () => {
    const app = await connected();
    const adviceOf = (call) => call.catch(({ recovery }) => recovery);
    expect(await adviceOf(app.invoke('note'))).toContain('app.send("note")');
    expect(await adviceOf(app.invoke('ecoh'))).toMatch(/app\.channels\(/);
    expect(await adviceOf(app.with({ timeout: 50 }).invoke('never'))).toContain('app.with({ timeout: MS })');
    await expect(app.execute(() => 1)).rejects.toThrow('takes a string, not a function');
    const elsewhere = app.with({ window: 99 });
    await expect(elsewhere.execute('1', { window: undefined })).rejects.toMatchObject({ reason: 'no-window' });
  });

  it('takes a bare { ok: true } for a success with no data', async () => {
    const app = await connected();
    await app.addFault({ channel: 'echo', reply: { ok: true }, times: 2 });
    expect(await app.invoke('echo')).toBeUndefined();
    expect((await lab.invoke('echo')).data).toEqual({ $js: 'undefined' });
  });

  it('has a method for each route', async () => {
    const app = await connected();
    const names = Object.values((await app.openapi()).paths).flatMap((path) =>
      Object.values(path).map(({ operationId }) => operationId),
    );
    expect(names.filter((name) => !name.includes('-') && typeof app[name] !== 'function')).toEqual([]);
    expect((await app.channels({ search: 'echo', described: undefined })).channels[0].channel).toBe('echo');
    expect(await app.execute('process.pid', { process: 'main' })).toBe(lab.child.pid);
    expect((await app.screenshot({ maxWidth: 10 })).subarray(1, 4).toString()).toBe('PNG');
    await app.addFault({ channel: 'echo', reply: new Set([1]), times: 1 });
    expect(await app.invoke('echo')).toEqual(new Set([1]));
    expect(await app.request('invoke', { channel: 'echo', args: [1], effects: true })).toMatchObject({
      data: [1],
      effects: { logs: [] },
    });
    await expect(app.with({ window: 99 }).invoke('echo')).rejects.toMatchObject({ reason: 'no-window' });
  });

  it('streams events', async () => {
    const app = await connected();
    const events = app.events({ only: 'ipc' });
    await app.invoke('echo', new Date(5));
    expect((await events.next()).value).toMatchObject({ event: 'ipc', data: { args: [new Date(5)] } });
    const waiting = events.next();
    await events.return();
    expect((await waiting).done).toBe(true);
    await expect(app.events({ only: 'all' }).next()).rejects.toMatchObject({ code: 'VALIDATION' });
  });
});

it('waits for an app that has not started, follows its restart, and gives up with advice', async () => {
  const { connect } = await loadClient();
  const port = await freePort();
  await expect(connect({ port, timeout: 50 })).rejects.toMatchObject({
    reason: 'not-running',
    recovery: expect.stringContaining('run --'),
  });
  await expect(connect(port)).rejects.toMatchObject({ code: 'VALIDATION' });

  const start = (folder) =>
    runApp({ folder, options: ['--port', String(port)], env: { DEV_HARNESS_TOKEN: 'sésame' }, waitFor: 'nothing' });
  const [app, first] = await Promise.all([connect({ port, token: 'sésame' }), start()]);
  expect(await app.invoke('echo', 1)).toEqual([1]);
  await expect(connect({ port, token: 'wrong' })).rejects.toMatchObject({ reason: 'bad-token' });
  await app.quit();
  await first.exited;
  const [answer, second] = await Promise.all([app.invoke('echo', 2), start(first.folder)]);
  expect(answer).toEqual([2]);

  await second.kill();
  await start();
  const other = await connect({ port, token: 'sésame', timeout: Infinity });
  await expect(app.invoke('count')).rejects.toMatchObject({ reason: 'not-running' });
  expect(await other.execute('plain.count', { process: 'main' })).toBe(0);
});

async function restartable() {
  const { connect } = await loadClient();
  const port = await freePort();
  const options = ['--port', String(port)];
  const first = await runApp({ options });
  return { app: await connect({ port }), first, restart: () => runApp({ folder: first.folder, options }) };
}

it('sends what follows a quit to the next process, though the old one lingers', async () => {
  const { app, first, restart } = await restartable();
  await first.inMain(`void require('electron').app.on('quit', () => {
    for (const end = Date.now() + 500; Date.now() < end; );
  })`);
  await app.quit();
  const restarted = first.exited.then(restart);
  const [answer, { ready }] = await Promise.all([app.invoke('echo', 1), app.health({ wait: 30_000 }), restarted]);
  expect([answer, ready]).toEqual([[1], true]);
});

it('waits for health across the end of an app', async () => {
  const { app, first, restart } = await restartable();
  const pid = await first.inMain('process.pid');
  process.kill(pid, 'SIGSTOP');
  const onRequest = vi.fn();
  subscribe('http.client.request.start', onRequest);
  onTestFinished(() => void unsubscribe('http.client.request.start', onRequest));
  const health = app.health({ wait: 30_000 });
  await expect.poll(() => onRequest).toHaveBeenCalled();
  await first.kill();
  await restart();
  expect(await health).toMatchObject({ ready: true, pid: expect.not.toBeOneOf([pid]) });
});

it("reaches its folder's app, or else the only one, and refuses to guess", async () => {
  const home = await scratchHome();
  const first = await runApp({ home });
  expect(await probe(WHICH, { home, cwd: home })).toBe(first.folder);

  const project = await createPlainApp();
  onTestFinished(() => remove(project));
  const nested = join(project, 'out');
  await writeFiles(nested, { 'package.json': { name: 'nested', main: '../main.cjs' } });
  await runApp({ home, folder: nested });
  for (const folder of [join(first.folder, 'scripts'), join(project, 'scripts')]) await mkdir(folder);
  await symlink(first.folder, join(home, 'link'));
  const reached = (cwd) => probe(WHICH, { home, cwd });
  for (const cwd of [first.folder, join(first.folder, 'scripts'), join(home, 'link')])
    expect(await reached(cwd)).toBe(first.folder);
  for (const cwd of [nested, project, join(project, 'scripts')]) expect(await reached(cwd)).toBe(nested);

  await writeFiles(first.folder, { 'worktree/.git': '' });
  for (const cwd of [home, join(first.folder, 'worktree')]) {
    expect(await reached(cwd)).toMatch(new RegExp(`^ambiguous-app (?=.*on port ${first.port})(?=.*nested on port)`));
  }
  expect(await probe(WHICH, { home, cwd: home, env: { DEV_HARNESS_PORT: String(first.port) } })).toBe(first.folder);
});

it("the docs' scripts run, by import and with plain fetch, and the client loads by require", async () => {
  const { home, port } = await runExample();
  expect(await probe(snippet('// probe.mjs'), { home, cwd: root })).toContain('$ echo $((6*7))\\n42');
  expect(await probe(snippet('// anywhere.mjs').replace('3010', port), { home, cwd: home })).toContain('term-1');
  const required = `require('electron-dev-harness/client').connect().then((app) => console.log(app.port))`;
  expect(await probe(required, { home, cwd: root, type: 'commonjs', env: { FORCE_COLOR: '0' } })).toBe(String(port));
});
