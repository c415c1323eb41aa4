import { parseArgs } from 'node:util';
import { electronEnv, prepareElectron } from '../scripts/electron.js';
import { buildPackage } from '../scripts/lib/buildPackage.js';
import { abuse } from './abuse.js';
import { flood, FLOOD_KINDS } from './floods.js';
import { restarts } from './restarts.js';

const { values, positionals } = parseArgs({
  options: {
    count: { type: 'string', default: '100000' },
    seed: { type: 'string', default: '1' },
    restarts: { type: 'string', default: '200' },
  },
  allowPositionals: true,
});
const [count, seed] = [Number(values.count), Number(values.seed)];
if (!(count >= 10_000 && count <= 1_000_000) || !Number.isInteger(seed)) {
  throw new Error('--count runs from 10000 to 1000000, and --seed is a whole number.');
}

const tally = (counts) =>
  Object.entries(counts)
    .map(([name, times]) => `${times} ${name}`)
    .join('; ');

const PARTS = {
  async abuse(electron) {
    const { outcomes, mishaps, early, late, quitMs } = await abuse(electron, { calls: count, seed });
    console.log(`Calls: ${tally(outcomes)}\nMeanwhile: ${tally(mishaps)}`);
    console.log('Each was answered in time with its own answer. None ran twice, or after it was reported as not run.');
    console.log(
      `Main's heap: ${early.megabytes.toFixed(1)} MB after a tenth of them, ${late.megabytes.toFixed(1)} MB at the end`,
    );
    for (const kind of ['listeners', 'timers', 'sockets']) console.log(`  ${kind}: ${early[kind]}, then ${late[kind]}`);
    console.log(`With clients connected, it quit in ${Math.round(quitMs)} ms.`);
  },
  async restarts(electron) {
    const { replies, slowestMs, megabytes } = await restarts(electron, Number(values.restarts));
    const outcomes = {};
    for (const { reason = 'ok' } of replies) outcomes[reason] = (outcomes[reason] ?? 0) + 1;
    console.log(`Calls during ${megabytes.length} restarts, crashes and freezes: ${tally(outcomes)}`);
    console.log(
      `None was refused or ran twice, and one Electron is left. The slowest took ${Math.round(slowestMs)} ms.`,
    );
    const quarters = [1, 2, 3, 4].map((quarter) =>
      megabytes[Math.ceil((megabytes.length * quarter) / 4) - 1].toFixed(1),
    );
    console.log(`The heap and buffers of run, after a collection in each quarter: ${quarters.join(', ')} MB`);
  },
  async floods(electron) {
    for (const kind of FLOOD_KINDS) {
      const { ms, stallMs, dropped, megabytes } = await flood(electron, { kind, count, harness: true });
      const peer = await flood(electron, { kind, count, harness: false });
      console.log(
        `${count} ${kind}: ${(ms / peer.ms).toFixed(1)}× the ${Math.round(peer.ms)} ms with no harness. Main's longest stall: ${Math.round(stallMs)} ms against ${Math.round(peer.stallMs)} ms. ${megabytes.toFixed(1)} MB kept, ${dropped} reported as dropped.`,
      );
    }
  },
};
const wanted = positionals.length > 0 ? positionals : Object.keys(PARTS);
if (!wanted.every((name) => Object.hasOwn(PARTS, name)))
  throw new Error(`The parts are ${Object.keys(PARTS).join(', ')}.`);

await buildPackage();
const runtime = await prepareElectron();
try {
  for (const name of wanted) await PARTS[name]({ ...runtime, env: electronEnv(runtime) });
} finally {
  await runtime.stop();
}
