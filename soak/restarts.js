// Restarts, crashes and freezes under steady calls.
import { deepStrictEqual, ok } from 'node:assert';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { Agent, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { inRoot } from '../scripts/lib/paths.js';

const CALLERS = 4;
const CALL_TIMEOUT_MS = 400;
/** A blocked main takes a second to tell. The rest is for a busy machine. */
const LATEST_ANSWER_MS = 10_000;
const PAUSE_MS = 10;
const FOR_EVER_MS = 1e9;

const ps = (...args) => execFileSync('ps', args, { encoding: 'utf8' }).trim();
const megabytesOf = async (run) => (run.send('measure'), (await once(run, 'message'))[0]);
const membersOf = (group) =>
  ps('-A', '-o', 'pgid=,stat=,args=')
    .split('\n')
    .filter((row) => new RegExp(`^ *${group} +[^Z ]`).test(row));

/** Throws unless each call was answered, ran at most once, and did not run if it was told so. */
export async function restarts(electron, count) {
  const home = await mkdtemp(join(tmpdir(), 'soak-'));
  const runsFile = join(home, 'runs');
  const app = [electron.executable, inRoot('soak/restartApp/main.cjs'), ...electron.flags];
  const command = [process.execPath, inRoot('soak/restartApp/watcher.cjs'), ...app];
  const meter = ['--expose-gc', '--require', inRoot('soak/restartApp/heapMeter.cjs')];
  const run = spawn(
    process.execPath,
    [...meter, inRoot('dist/testing/cli.cjs'), 'run', '--port', '0', '--', ...command],
    {
      env: { ...electron.env, HOME: home, TMPDIR: home, DEV_HARNESS_TOKEN: '', SOAK_RUNS: runsFile },
      stdio: ['pipe', 'pipe', 'ignore', 'ipc'],
      detached: true,
    },
  );
  const exited = once(run, 'exit');
  try {
    const port = await new Promise((resolve) =>
      createInterface(run.stdout).on('line', (line) => / is at /.test(line) && resolve(Number(/\d+$/.exec(line)[0]))),
    );
    const figures = await underSteadyCalls(run, port, count);
    const runs = [];
    for (const id of (await readFile(runsFile, 'utf8')).trim().split('\n')) runs[id] = (runs[id] ?? 0) + 1;
    for (const [id, reply] of figures.replies.entries()) {
      const times = runs[id] ?? 0;
      const allowed = reply.ok ? [1] : reply.mayHaveRun ? [0, 1] : [0];
      ok(allowed.includes(times), `Call ${id} ran ${times} times, and was told ${JSON.stringify(reply)}`);
    }
    const mains = membersOf(run.pid).filter((row) => row.endsWith(app.join(' ')) && !row.includes('watcher'));
    deepStrictEqual(mains.length, 1, `More than one Electron is left:\n${mains.join('\n')}`);
    return figures;
  } finally {
    process.kill(-run.pid, 'SIGKILL');
    await exited;
    await rm(home, { recursive: true, force: true, maxRetries: 10 });
  }
}

async function underSteadyCalls(run, port, count) {
  const kept = new Agent({ keepAlive: true });
  const ask = async (path, body, agent = kept) => {
    const sending = request({ host: '127.0.0.1', port, path, method: body === undefined ? 'GET' : 'POST', agent });
    return json((await once(sending.end(JSON.stringify(body)), 'response'))[0]);
  };
  const invoke = (channel, argument, agent) =>
    ask(`/ipc/invoke/${channel}?timeout=${CALL_TIMEOUT_MS}`, { args: [argument] }, agent);
  const ready = async () => {
    const reply = await ask('/health?wait=60000');
    ok(reply.ok, JSON.stringify(reply));
    return reply.data.pid;
  };
  const restart = async () => {
    const reply = await ask('/control/restart', {});
    ok(reply.ok, JSON.stringify(reply));
  };
  const rebuild = async (old) => {
    run.stdin.write('\n');
    while ((await ready()) === old) await delay(PAUSE_MS);
  };
  const until = async (reason, cause) => {
    while ((await cause()).reason !== reason);
  };
  const crash = () => until('app-exited', () => invoke('crash'));
  const freeze = (ms) => until('main-blocked', () => invoke('freeze', ms));
  const mishaps = [
    restart,
    (pid) => crash().then(() => rebuild(pid)),
    (pid) => freeze(FOR_EVER_MS).then(() => rebuild(pid)),
    rebuild,
    () => freeze(1500),
    () => crash().then(restart),
    () => freeze(FOR_EVER_MS).then(restart),
  ];

  const replies = [];
  let [isOver, lastId, slowestMs] = [false, -1, 0];
  const call = async (agent) => {
    for (; !isOver; await delay(PAUSE_MS)) {
      const [id, startedAt] = [++lastId, performance.now()];
      const { ok: isOk, data, reason, mayHaveRun } = await invoke('record', id, agent);
      slowestMs = Math.max(slowestMs, performance.now() - startedAt);
      ok(!isOk || data === id, `Call ${id} got the answer ${data}.`);
      replies[id] = { ok: isOk, reason, mayHaveRun };
    }
  };
  const megabytes = [];
  const disturb = async () => {
    for (let step = 0; step < count; step++) {
      await mishaps[step % mishaps.length](await ready());
      megabytes.push(await megabytesOf(run));
    }
    await ready();
  };
  // One of the callers makes a new connection each time.
  const callers = Array.from({ length: CALLERS }, (_, index) => call(index === 0 ? false : kept));
  await Promise.all([disturb().finally(() => (isOver = true)), ...callers]).finally(() => kept.destroy());
  ok(slowestMs < LATEST_ANSWER_MS, `A call took ${slowestMs} ms.`);
  return { replies, slowestMs, megabytes };
}
