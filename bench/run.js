import { prepareElectron } from '../scripts/electron.js';
import { buildPackage } from '../scripts/lib/buildPackage.js';
import { benchAttach } from './attach.js';
import { benchCalls, benchChannels } from './calls.js';
import { benchGateway } from './gateway.js';
import { benchIo } from './io.js';
import { benchListing } from './listing.js';
import { benchMemory } from './memory.js';
import { benchRecording } from './recording.js';
import { benchRoutes } from './routes.js';
import { benchStores } from './stores.js';
import { benchTask } from './task.js';
import { benchUi } from './ui.js';

const PARTS = {
  calls: benchCalls,
  channels: (runtime) => benchChannels(runtime).then(() => benchListing(runtime)),
  gateway: benchGateway,
  attach: benchAttach,
  io: benchIo,
  memory: benchMemory,
  routes: benchRoutes,
  stores: benchStores,
  ui: benchUi,
  task: benchTask,
  recording: benchRecording,
};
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
