// Numbered calls, while pages and other clients misbehave. Each broken promise throws.
import { deepStrictEqual, ok, strictEqual } from 'node:assert';
import { setTimeout as delay } from 'node:timers/promises';
import { clientsOf } from './clients.js';
import { openApp } from './soakApp.js';

const AT_ONCE = 32;
const CALLS_BETWEEN_MISHAPS = 400;
const CALL_TIMEOUT_MS = 600;
const BATCH_LENGTH = 10;
const MAX_GROWTH_MB = 20;
/** For what happens to be under way at a count. */
const SLACK = 10;
const QUIT_MS = 3000;
const EXPECTED_FAILURES = ['timeout', 'navigated', 'renderer-gone', 'no-window'];

/** Park and Miller's generator. */
function randomFrom(seed) {
  let state = (Math.abs(Math.trunc(seed)) % 2147483646) + 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

function mishapsOf(app, clients, takeNumber) {
  const { ask, send, head, post, reasonFrom } = clients;
  const refused = async (socket, reason) => strictEqual(await reasonFrom(socket), reason);
  const path = '/ipc/invoke/work';
  return {
    reload: () => app.order('reload'),
    navigate: () => app.order('navigate'),
    crash: () => app.order('crash'),
    hang: () => app.order('hang', CALL_TIMEOUT_MS * 1.5),
    close: () => app.order('close'),
    async 'hang for good'() {
      await app.order('hangForGood');
      const reply = await ask('/control/reload', {}, 30_000);
      ok(reply.ok, JSON.stringify(reply));
    },
    async 'hang up'() {
      const sockets = Array.from({ length: 10 }, () => post(path, JSON.stringify({ number: takeNumber(), ms: 20 })));
      for (const socket of sockets) await delay(2).then(() => socket.resetAndDestroy());
    },
    stall: () => refused(send(`${head(`${path}?timeout=200`, 100)}{"number":`), 'timeout'),
    'bad HTTP': () => refused(send('\x16\x03\x01 not HTTP\r\n\r\n'), 'bad-request'),
    'bad JSON': () => refused(post(path, '{"number":'), 'bad-json'),
    'too deep': () => refused(post(path, '['.repeat(100_000)), 'too-deep'),
    'too large': () => refused(send(head(path, 40_000_000)), 'body-too-large'),
  };
}

export async function abuse(electron, { calls, seed }) {
  // Room for the batches and hang-ups that begin near the end.
  const app = await openApp(electron, { numbers: calls + 2000 });
  const clients = clientsOf(app.port);
  const random = randomFrom(seed);
  const [ran, notRun, outcomes, done] = [[], [], {}, {}];
  let next = 0;

  function check(number, reply, fails) {
    const outcome =
      reply.ok || !reply.reason ? 'answered' : `${reply.reason}, ${reply.mayHaveRun ? 'may have run' : 'not run'}`;
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    if (reply.reason) ok(EXPECTED_FAILURES.includes(reply.reason), JSON.stringify(reply));
    else if (fails) strictEqual(reply.detail, String(number));
    else deepStrictEqual(reply.data, fails === undefined ? { received: true } : { number });
    if (!reply.reason || reply.ran) ran.push(number);
    else if (!reply.mayHaveRun) notRun.push(number);
  }

  async function callOnce() {
    const kind = random();
    const task = () => ({ number: next++, ms: random() < 0.02 ? 30 : 0, fails: random() < 0.05 });
    let reply;
    if (kind < 0.01) {
      const tasks = Array.from({ length: BATCH_LENGTH }, task);
      const batch = { calls: tasks.map((each) => ({ channel: 'work', args: [each] })), parallel: random() < 0.5 };
      reply = await clients.ask('/ipc/batch', batch, CALL_TIMEOUT_MS);
      for (const [index, { number, fails }] of tasks.entries())
        check(number, reply.ok ? reply.data[index] : reply, fails);
    } else {
      const one = kind < 0.1 ? { number: next++ } : task();
      const path = kind < 0.1 ? '/ipc/send/note' : `/ipc/invoke/work${kind > 0.9 ? '?via=ipcRenderer' : ''}`;
      check(one.number, (reply = await clients.ask(path, one, CALL_TIMEOUT_MS)), one.fails);
    }
    // Or a moment with no page would use the numbers up.
    if (reply.reason) await delay(20);
  }

  const mishaps = Object.entries(mishapsOf(app, clients, () => next++));
  let bag = [];
  async function runUpTo(count) {
    const call = async () => {
      while (next < count) await callOnce();
    };
    const misbehave = async () => {
      for (let due = next; next < count; await delay(5)) {
        if (next < due) continue;
        // Each comes once before any comes again.
        if (bag.length === 0) bag = [...mishaps];
        const [[name, mishap]] = bag.splice(Math.floor(random() * bag.length), 1);
        await mishap();
        done[name] = (done[name] ?? 0) + 1;
        due = next + CALLS_BETWEEN_MISHAPS * 2 * random();
      }
    };
    await Promise.all([misbehave(), ...Array.from({ length: AT_ONCE }, call)]);
    ok((await clients.ask('/health?wait=30000', undefined, 30_000)).ok);
    return app.order('measure');
  }

  try {
    const [early, late] = [await runUpTo(calls / 10), await runUpTo(calls)];
    const runs = Buffer.from(await app.order('runs'), 'base64');
    deepStrictEqual(
      [...runs.keys()].filter((number) => runs[number] > 1),
      [],
      'These ran twice.',
    );
    deepStrictEqual(
      notRun.filter((number) => runs[number] > 0),
      [],
      'These were reported as not run, and ran.',
    );
    deepStrictEqual(
      ran.filter((number) => runs[number] === 0),
      [],
      'These were reported as run, and did not.',
    );
    deepStrictEqual(late.warnings, []);
    ok(early.timers > 0, 'The count of timers is broken.');
    ok(
      late.megabytes - early.megabytes <= MAX_GROWTH_MB,
      `The heap grew from ${early.megabytes} to ${late.megabytes} MB.`,
    );
    for (const kind of ['listeners', 'timers', 'sockets']) {
      ok(late[kind] <= early[kind] + SLACK, `The ${kind} went from ${early[kind]} to ${late[kind]}.`);
    }
    return { outcomes, mishaps: done, early, late, quitMs: await quitWithClients(app, clients) };
  } catch (error) {
    await Promise.race([app.exited, delay(1000)]);
    throw new Error(`After ${next} calls with seed ${seed}: ${error.message}\n${app.lastWords()}`, { cause: error });
  } finally {
    clients.close();
    await app.close();
  }
}

/** Beside the idle connections: a stream, a stalled body, and a call that never ends. */
async function quitWithClients(app, { ask, send, head }) {
  const held = ask('/ipc/invoke/hold', { args: [] }, 30_000);
  const sockets = [
    send(`GET /dev/events HTTP/1.1\r\nHost: localhost:${app.port}\r\n\r\n`),
    send(head('/ipc/invoke/work', 9)),
  ];
  while (!(await ask('/ipc/stats')).handlers.hold) await delay(5);
  const startedAt = performance.now();
  app.order('quit').catch(() => {});
  const exit = await Promise.race([app.exited, delay(QUIT_MS, 'The app has not quit.', { ref: false })]);
  const ms = performance.now() - startedAt;
  for (const socket of sockets) socket.destroy();
  deepStrictEqual(exit, [0, null]);
  ok(['no-window', 'app-quit'].includes((await held).reason));
  return ms;
}
