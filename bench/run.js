import { deepStrictEqual } from 'node:assert';
import { cpus } from 'node:os';
import { prepareElectron } from '../scripts/electron.js';
import { buildPackage } from '../scripts/lib/buildPackage.js';
import { benchAttach } from './attach.js';
import { openApp } from './benchApp.js';
import { inTurns, reportRatio } from './figures.js';
import { benchUi } from './ui.js';

const ROUNDS = 15;
const CALLS_PER_ROUND = 200;
const MEMORY_CHANNELS = 1000;
const CALLS_PER_FLOOD = 50_000;

/** Milliseconds a call, for each contender and round. */
function timeInTurns(contenders) {
  const timeRound = (call) => async () => {
    const startedAt = performance.now();
    for (let count = 0; count < CALLS_PER_ROUND; count++) deepStrictEqual(await call({ count }), { count });
    return (performance.now() - startedAt) / CALLS_PER_ROUND;
  };
  return inTurns(ROUNDS, contenders.map(timeRound));
}

async function benchCalls(runtime) {
  const few = await openApp(runtime, { channels: 100, harness: true });
  const many = await openApp(runtime, { channels: 10_000, harness: true });
  console.log(
    `Electron ${await few.app.evaluate(() => process.versions.electron)}, ${cpus().length} × ${cpus()[0].model}`,
  );
  const [harness, playwright, fresh, large] = await timeInTurns([
    few.byHarness,
    few.byPlaywright,
    few.byNewConnection,
    many.byHarness,
  ]);
  reportRatio('A serial call, to page.evaluate', harness, playwright);
  reportRatio('The same on a new connection each time', fresh, playwright);
  reportRatio('A call with 10,000 channels, to one with 100', large, harness);
  await Promise.all([few.close(), many.close()]);
}

/** Main's memory at rest and after each of two floods, in which every call fails and logs two-byte text. */
async function memoryUnderFloods(runtime, harness) {
  const { app, page, close } = await openApp(runtime, { channels: MEMORY_CHANNELS, harness });
  const megabytes = () =>
    app.evaluate(async () => {
      for (let pass = 0; pass < 3; pass++) await new Promise((resolve) => setImmediate(resolve, globalThis.gc()));
      const { heapUsed, arrayBuffers } = process.memoryUsage();
      return (heapUsed + arrayBuffers) / 1e6;
    });
  const flood = () =>
    page.evaluate(
      async ([calls, channels]) => {
        for (let count = 0; count < calls; count++) {
          const reply = await window.api.invoke(`echo-${count % channels}`, { log: `${count} ${'語 '.repeat(250)}` });
          if (reply.code !== 'RUNTIME') throw new Error('The flood did not reach its handler.');
        }
      },
      [CALLS_PER_FLOOD, MEMORY_CHANNELS],
    );
  const readings = [await megabytes(), await flood().then(megabytes), await flood().then(megabytes)];
  await close();
  return readings;
}

async function benchMemory(runtime) {
  const [withHarness, without] = [await memoryUnderFloods(runtime, true), await memoryUnderFloods(runtime, false)];
  for (const [index, mb] of withHarness.entries()) {
    const peer = without[index];
    console.log(
      `Main's memory after ${index * CALLS_PER_FLOOD} calls, to no harness: ${(mb / peer).toFixed(1)}×, ${(mb - peer).toFixed(1)} MB more`,
    );
  }
}

const PARTS = { calls: benchCalls, attach: benchAttach, memory: benchMemory, ui: benchUi };
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!wanted.every((name) => Object.hasOwn(PARTS, name)))
  throw new Error(`The parts are ${Object.keys(PARTS).join(', ')}.`);

await buildPackage();
const runtime = await prepareElectron();
try {
  for (const name of wanted) await PARTS[name](runtime);
} finally {
  await runtime.stop();
}
