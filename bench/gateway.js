// What a call pays for passing through `run`, beside a server that listens in the main process itself.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { electronEnv } from '../scripts/electron.js';
import { inRoot } from '../scripts/lib/paths.js';
import { benchEnv, poster } from './benchApp.js';
import { inTurns, reportRatio } from './figures.js';

const ROUNDS = 15;
const CALLS = 500;

export async function benchGateway(runtime) {
  const app = [runtime.executable, inRoot('bench/app/main.cjs'), ...runtime.flags];
  const run = spawn(process.execPath, [inRoot('dist/testing/cli.cjs'), 'run', '--port', '0', '--', ...app], {
    env: { ...electronEnv(runtime), ...(await benchEnv({ channels: 100 })) },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [address] = await once(createInterface(run.stdout), 'line');
  const { post, agent } = poster(Number(/\d+$/.exec(address)[0]));
  await post({ path: '/health?wait=30000', method: 'GET' });
  const port = await post({ path: '/test/execute?process=main' }, { js: 'await peers' });

  const timed = (options, isRight) => async () => {
    const startedAt = performance.now();
    for (let count = 0; count < CALLS; count++)
      if (!isRight(await post(options, options.method ? undefined : { count }), count))
        throw new Error('A wrong answer.');
    return (performance.now() - startedAt) / CALLS;
  };
  const isEcho = (data, count) => data.count === count;
  const [trivial, echo, call, proxy] = await inTurns(ROUNDS, [
    timed({ path: '/ipc/faults', method: 'GET' }, (data) => data !== undefined),
    timed({ port, path: '/echo' }, isEcho),
    timed({ path: '/ipc/invoke/echo-99' }, isEcho),
    timed({ port, path: '/proxy/echo-99' }, isEcho),
  ]);
  reportRatio('A route that does nothing, through run, to an echo server in main', trivial, echo);
  reportRatio('A call through run, to the plain proxy in main', call, proxy);
  agent.destroy();
  run.kill();
  await once(run, 'exit');
}
