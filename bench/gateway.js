// What a call pays for passing through `run`, beside a server that listens in the main process itself.
import { runApp } from './benchApp.js';
import { inTurns, reportRatio } from './figures.js';

const ROUNDS = 15;
const CALLS = 500;
const CONNECTIONS = 20;

export async function benchGateway(runtime) {
  const { post, close } = await runApp(runtime, { channels: 100 });
  const port = await post({ path: '/test/execute?process=main' }, { js: 'await peers' });

  const timed =
    (options, isRight, calls = CALLS) =>
    async () => {
      const startedAt = performance.now();
      for (let count = 0; count < calls; count++)
        if (!isRight(await post(options, options.method ? undefined : { count }), count))
          throw new Error('A wrong answer.');
      return (performance.now() - startedAt) / calls;
    };
  const isEcho = (data, count) => data.count === count;
  const [trivial, echo, call, proxy, fresh, freshProxy] = await inTurns(ROUNDS, [
    timed({ path: '/ipc/faults', method: 'GET' }, (data) => data !== undefined),
    timed({ port, path: '/echo' }, isEcho),
    timed({ path: '/ipc/invoke/echo-99' }, isEcho),
    timed({ port, path: '/proxy/echo-99' }, isEcho),
    timed({ path: '/ipc/invoke/echo-99', agent: false }, isEcho, CONNECTIONS),
    timed({ port, path: '/proxy/echo-99', agent: false }, isEcho, CONNECTIONS),
  ]);
  reportRatio('A route that does nothing, through run, to an echo server in main', trivial, echo);
  reportRatio('A call through run, to the plain proxy in main', call, proxy);
  reportRatio('  each on a new connection, as curl makes them', fresh, freshProxy);
  await close();
}
