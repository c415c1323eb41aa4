// Callers, good and bad.
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { connect } from 'node:net';
import { json, text } from 'node:stream/consumers';

/** A request may be answered this long after its deadline: a second's grace, and as much again for a busy machine. */
const GRACE_MS = 2000;

export function clientsOf(port) {
  const agent = new Agent({ keepAlive: true });

  /** Rejects if the answer is late. */
  async function ask(path, body, timeout = 10_000) {
    const sending = request({
      ...{ host: '127.0.0.1', port, agent, signal: AbortSignal.timeout(timeout + GRACE_MS) },
      method: body === undefined ? 'GET' : 'POST',
      path: `${path}${path.includes('?') ? '&' : '?'}timeout=${timeout}`,
    });
    const [response] = await once(sending.end(JSON.stringify(body)), 'response');
    return json(response);
  }

  const send = (bytes) => {
    const socket = connect(port, '127.0.0.1').on('error', () => {});
    socket.write(bytes);
    return socket;
  };
  const head = (path, length) =>
    `POST ${path} HTTP/1.1\r\nHost: localhost:${port}\r\nConnection: close\r\nContent-Length: ${length}\r\n\r\n`;
  const post = (path, body) => send(head(path, body.length) + body);

  return {
    ask,
    send,
    head,
    post,
    /** The reason in the reply to a raw request. */
    async reasonFrom(socket) {
      socket.setTimeout(GRACE_MS * 2, () => socket.destroy(new Error('A bad request got no answer.')));
      return /"reason":"([\w-]+)"/.exec(await text(socket))?.[1];
    },
    close: () => agent.destroy(),
  };
}
