// The same handler in the same app, reached in each way by turns. Every result is checked, outside the timing.
import { deepStrictEqual } from 'node:assert';
import { cpus } from 'node:os';
import { openApp } from './benchApp.js';
import { inTurns, reportRate } from './figures.js';

const ROUNDS = 15;
const APPS_EACH = 3;

// No value is sent twice. An old result cannot pass for a new one, and no script comes from V8's cache.
let serial = 0;
const small = (count) => () => Array.from({ length: count }, () => ({ count: ++serial }));
const row = (id) => ({ id, title: `Row ${id}`, tags: ['a', 'b'], owner: { name: 'Ann', active: true } });
const megabyte = () => [{ serial: ++serial, rows: Array.from({ length: 12_000 }, (_, id) => row(id)) }];

/** Milliseconds a call, with `width` of them under way at a time. */
const timed =
  (call, makeValues, width = 1) =>
  async () => {
    const values = makeValues();
    const results = [];
    let next = 0;
    const work = async () => {
      for (let index = next++; index < values.length; index = next++) results[index] = await call(values[index]);
    };
    const startedAt = performance.now();
    await Promise.all(Array.from({ length: width }, work));
    const ms = performance.now() - startedAt;
    deepStrictEqual(results, values);
    return ms / values.length;
  };

/** The same from the page's own loop, on the page's clock. */
const timedInPage =
  ({ page, channel }, makeValues, width) =>
  () =>
    page.evaluate(
      async ([name, json, workers]) => {
        const all = JSON.parse(json);
        const results = [];
        let next = 0;
        const work = async () => {
          for (let index = next++; index < all.length; index = next++)
            results[index] = await window.api.invoke(name, all[index]);
        };
        const startedAt = performance.now();
        await Promise.all(Array.from({ length: workers }, work));
        const ms = performance.now() - startedAt;
        if (JSON.stringify(results) !== json) throw new Error('The echo differs.');
        return ms / all.length;
      },
      [channel, JSON.stringify(makeValues()), width],
    );

async function compare(app, name, makeValues, width) {
  const ways = [app.byHarness, app.byPlaywright, app.byProxy, app.byBareProxy, app.byEcho].map((call) =>
    timed(call, makeValues, width),
  );
  const [harness, playwright, proxy, bare, echo, page] = await inTurns(ROUNDS, [
    ...ways,
    timedInPage(app, makeValues, width),
  ]);
  reportRate(`${name}, to Playwright`, harness, playwright);
  reportRate('  to the plain proxy', harness, proxy);
  reportRate('  the bare proxy, to Playwright', bare, playwright);
  reportRate(
    '  to the floor',
    harness,
    echo.map((ms, round) => ms + page[round]),
  );
}

async function compareBatches(app) {
  const batches = () => Array.from({ length: 5 }, small(100));
  const perCall = (parallel) => async () => (await timed((values) => app.byBatch(values, parallel), batches)()) / 100;
  const [inOrder, parallel, playwright, loop, burst] = await inTurns(ROUNDS, [
    perCall(false),
    perCall(true),
    timed(app.byPlaywright, small(200)),
    timedInPage(app, small(500), 1),
    timedInPage(app, small(500), 100),
  ]);
  reportRate('A batch of 100 in order, to serial Playwright', inOrder, playwright);
  reportRate("  to the page's own loop", inOrder, loop);
  reportRate('  that loop, to serial Playwright', loop, playwright);
  reportRate('A parallel batch of 100, to serial Playwright', parallel, playwright);
  reportRate("  to the page's own 100 at once", parallel, burst);
  reportRate('  those, to serial Playwright', burst, playwright);
}

export async function benchCalls(runtime) {
  const app = await openApp(runtime, { channels: 100, harness: true });
  const version = await app.app.evaluate(() => process.versions.electron);
  console.log(`Electron ${version}, ${cpus().length} × ${cpus()[0].model}`);
  await compare(app, 'Serial calls', small(500), 1);
  await compare(app, '32 calls at once', small(1000), 32);
  await compare(app, '1 MB of nested objects', megabyte, 1);
  await compareBatches(app);
  const [fresh, playwright] = await inTurns(ROUNDS, [
    timed(app.byNewConnection, small(10)),
    timed(app.byPlaywright, small(100)),
  ]);
  reportRate('Serial calls on a new connection each, to Playwright', fresh, playwright);
  await app.close();
}

/** Two processes of one app differ by several percent, so each size has several. */
export async function benchChannels(runtime) {
  const apps = [];
  for (let count = 0; count < APPS_EACH; count++) {
    for (const channels of [100, 10_000]) apps.push(await openApp(runtime, { channels, harness: true }));
  }
  const times = await inTurns(
    ROUNDS,
    apps.map((app) => timed(app.byHarness, small(500))),
  );
  const timesOf = (size) => times.filter((_, index) => index % 2 === size).flat();
  reportRate('Serial calls with 10,000 channels, to 100', timesOf(1), timesOf(0));
  await Promise.all(apps.map((app) => app.close()));
}
