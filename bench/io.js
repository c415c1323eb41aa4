// What the harness costs an app's own file writes and requests, beside the same app with none.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { inTurns, reportRatio } from './figures.js';
import { open, RUN } from './plainApp.js';

const ROUNDS = 41;
const APPS_EACH = 4;

/** A loop, its length, and its share of the rounds. */
const REQUESTS = [
  ['http.get', 150],
  ['fetch', 50],
  ['net.fetch', 20],
  // As many as the preload reports at once, so that a loop pays for its report.
  ['page', 200, 1 / 8],
];
const WRITES = [
  ['writeFileSync', 1000],
  ['writeFile', 200],
  ['promises.writeFile', 150],
];
/** In loops, so that V8 has optimised the code. */
const WARM_UP = 4;

export async function benchIo(runtime) {
  const server = createServer((_request, response) =>
    response.writeHead(200, { 'access-control-allow-origin': '*', 'cache-control': 'no-store' }).end('{"done":true}'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/notes`;
  // A disk's own time would hide the harness's.
  if (existsSync('/dev/shm')) runtime = { ...runtime, env: { ...runtime.env, BENCH_FOLDER: '/dev/shm' } };

  // Two processes of one app differ by several percent, so each contender has several.
  const main = 'bench/ioApp/main.cjs';
  const apps = [];
  for (let count = 0; count < APPS_EACH; count++)
    apps.push(await open(runtime, { main }), await open(runtime, { main, before: RUN }));
  const compare = async (when, rounds, loops) => {
    for (const [name, count, share = 1] of loops) {
      const loop = (app, times) => app.evaluate(JSON.stringify([name, times, url]));
      for (const app of apps) await loop(app, WARM_UP * count * share);
      const times = await inTurns(
        Math.ceil(rounds * share),
        apps.map((app) => () => loop(app, count)),
      );
      const timesOf = (contender) => times.filter((_, index) => index % 2 === contender).flat();
      reportRatio(`${name === 'page' ? "A page's fetch" : name}, ${when}`, timesOf(1), timesOf(0));
    }
  };
  await compare('with nothing asked', ROUNDS, [...WRITES, ...REQUESTS]);
  for (const { port } of apps) if (port) await fetch(`http://localhost:${port}/dev/network?limit=0`);
  await compare('once the network is watched', Math.ceil(ROUNDS / 4), REQUESTS);
  await Promise.all(apps.map((app) => app.close()));
  server.close().closeAllConnections();
}
