import { connect } from 'node:net';
import { socketLink } from '../../shared/gateway/links.js';
import type { FromApp, Greeting, RunLink, ToApp } from '../../shared/gateway/protocol.js';
import { addNote, type RunOrders } from '../../shared/run/runProtocol.js';

/** A token stays off the disk, and the port must not open ahead of it. */
const ONLY_BY_SOCKET = new Set<FromApp['kind']>(['settings', 'open', 'close']);

/** The app's line to the gateway in `run`. */
export function linkToRun(orders: RunOrders): RunLink {
  const { pid } = process;
  const socket = connect(orders.gateway).unref();
  const link = socketLink<FromApp | Greeting, ToApp>(socket);
  link.send({ kind: 'app', pid });
  return {
    ...link,
    notesFile: orders.notesFile,
    send(message, body) {
      // The socket is through only after a turn of the event loop, which an app may not live to see. And what main has
      // printed must be known before that output arrives.
      const cannotWait = message.kind === 'printed' || (socket.connecting && !ONLY_BY_SOCKET.has(message.kind));
      if (cannotWait) addNote(orders, { kind: 'message', pid, message });
      else link.send(message, body);
    },
    close: () => void socket.destroy(),
  };
}
