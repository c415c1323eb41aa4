import { app } from 'electron';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { listen, type Listening } from './listen.js';
import type { Responder } from './responder.js';

export interface RunningServer extends Omit<Listening, 'servers'> {
  close(): Promise<void>;
}

const KEEP_ALIVE_MS = 60_000;

/** Puts a responder on the network, without ever keeping the app alive or crashing it. */
export async function serve(responder: Responder, chosenPort?: number): Promise<RunningServer> {
  const respond = (request: IncomingMessage, response: ServerResponse): void => {
    responder.respond(request, response).catch(() => response.destroy());
  };
  const create = (): Server =>
    // The guard refuses a missing Host, in an envelope.
    createServer({ requireHostHeader: false, keepAliveTimeout: KEEP_ALIVE_MS }, respond)
      // A client that asks before it sends a large body is refused before it has sent it.
      .on('checkContinue', respond)
      .on('clientError', (error, socket) => responder.refuseMalformed(error, socket))
      .on('connection', (socket) => socket.unref())
      // Running out of file descriptors while accepting is reported here.
      .on('error', () => {})
      .unref();

  const { servers, ...listening } = await listen(create, { appId: responder.appId, chosenPort });
  const onQuit = (): void => responder.answerAll('The app quit before it answered.', true);
  app.on('quit', onQuit);
  process.on('exit', onQuit);

  return {
    ...listening,
    async close() {
      app.off('quit', onQuit);
      (process as NodeJS.EventEmitter).off('exit', onQuit);
      responder.answerAll('The app closed the harness before it answered.', false);
      await Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve).closeAllConnections())));
    },
  };
}
