import { app } from 'electron';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { fail, messageOf } from '../../ipc/envelope.js';
import type { RunIdentity } from '../../shared/run/runProtocol.js';
import type { Core } from '../core/feature.js';
import { listen, type Listening } from './listen.js';
import { Neighbours } from './neighbours.js';
import { retryWithEncodedUrl } from './rawUrl.js';
import type { Responder } from './responder.js';

export interface RunningServer extends Omit<Listening, 'servers'> {
  close(): Promise<void>;
}

interface ServerSettings {
  chosenPort?: number;
  run?: RunIdentity;
  /** Asked for each request, since the app may give its token later. */
  token(): string | undefined;
  warn(line: string): void;
}

const KEEP_ALIVE_MS = 60_000;
/** After the app has started, and before a rebuild or an install can take the files away. */
const LOAD_ROUTES_AFTER_MS = 3000;

/** Puts the harness on the network. Open sockets do not keep an Electron app alive. */
export async function serve(core: Core, { chosenPort, run, token, warn }: ServerSettings): Promise<RunningServer> {
  // The routes and zod are most of what there is to load, and the app's first window should not wait for them. Nor
  // may the start: in a bundle, they can depend on the very file that awaits it.
  let responder: Responder | undefined;
  const load = async (): Promise<Responder> => {
    if (responder) return responder;
    const { Responder } = await import('./responder.js');
    return (responder ??= new Responder(core, token));
  };
  setTimeout(() => load().catch(() => {}), LOAD_ROUTES_AFTER_MS).unref();

  const respond = (request: IncomingMessage, response: ServerResponse): void => {
    load()
      .then(
        (loaded) => loaded.respond(request, response),
        (error: unknown) => {
          // The guard has not seen this caller, so the cause goes to the app's output alone.
          warn(`The routes could not be loaded: ${messageOf(error)}`);
          answerNotLoaded(response);
        },
      )
      .catch(() => response.destroy());
  };
  // Not imported, so that under `run` it loads after the first window.
  const { createServer } = process.getBuiltinModule('node:http');
  const create = (): Server => {
    // The guard refuses a missing Host, in an envelope.
    const server = createServer({ requireHostHeader: false, keepAliveTimeout: KEEP_ALIVE_MS }, respond);
    // A client that asks before it sends a large body is refused before it has sent it.
    server.on('checkContinue', respond);
    server.on('clientError', (error, socket) => {
      if (retryWithEncodedUrl(server, error, socket as Socket)) return;
      load().then(
        (loaded) => loaded.refuseMalformed(error, socket),
        () => socket.destroy(),
      );
    });
    // Running out of file descriptors while accepting is reported here, and must not crash the app.
    return server.on('error', () => {});
  };

  const neighbours = new Neighbours(app.getAppPath(), run);
  const { servers, ...listening } = await listen(create, { chosenPort, neighbours });
  const unlist = neighbours.join(app.getName(), listening.port, warn);
  const onQuit = (): void => {
    // The process lingers, and a caller's next request is meant for the next one.
    for (const server of servers) server.close();
    responder?.answerAll('The app quit before it answered.', true);
  };
  app.on('quit', onQuit);
  process.on('exit', onQuit);

  return {
    ...listening,
    async close() {
      unlist();
      app.off('quit', onQuit);
      (process as NodeJS.EventEmitter).off('exit', onQuit);
      responder?.answerAll('The app closed the harness before it answered.', false);
      await Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve).closeAllConnections())));
    },
  };
}

function answerNotLoaded(response: ServerResponse): void {
  const failure = fail('NOT_INITIALIZED', "The harness could not load its routes. The app's output says why.", {
    recovery: 'Run npm install, and restart the app.',
  });
  response
    .writeHead(503, { 'Content-Type': 'application/json; charset=utf-8', 'Content-Security-Policy': 'sandbox' })
    .end(`${JSON.stringify({ ...failure, reason: 'internal', mayHaveRun: false })}\n`);
}
