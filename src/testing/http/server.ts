import { app } from 'electron';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { listen, type Listening } from './listen.js';
import { retryWithEncodedUrl } from './rawUrl.js';
import type { Responder } from './responder.js';

export interface RunningServer extends Omit<Listening, 'servers'> {
  close(): Promise<void>;
}

const KEEP_ALIVE_MS = 60_000;

/** Puts a responder on the network. Open sockets do not keep an Electron app alive. */
export async function serve(responder: Responder, chosenPort?: number): Promise<RunningServer> {
  const respond = (request: IncomingMessage, response: ServerResponse): void => {
    responder.respond(request, response).catch(() => response.destroy());
  };
  const create = (): Server => {
    // The guard refuses a missing Host, in an envelope.
    const server = createServer({ requireHostHeader: false, keepAliveTimeout: KEEP_ALIVE_MS }, respond);
    // A client that asks before it sends a large body is refused before it has sent it.
    server.on('checkContinue', respond);
    server.on('clientError', (error, socket) => {
      if (!retryWithEncodedUrl(server, error, socket as Socket)) responder.refuseMalformed(error, socket);
    });
    // Running out of file descriptors while accepting is reported here, and must not crash the app.
    return server.on('error', () => {});
  };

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
