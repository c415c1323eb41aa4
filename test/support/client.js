import { once } from 'node:events';
import { request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { checkReply } from './replySchemas.js';

let requests = 0;

/** Speaks to a harness as curl does, with the path as it is given. Each request is a new reader, who gets every tip. */
export function clientFor(port) {
  async function http(method, path, body, { headers, ...options } = {}) {
    const payload =
      body === undefined || typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
    headers = { 'User-Agent': `test ${++requests}`, ...headers };
    const sending = request({ host: '127.0.0.1', port, method, path, headers, ...options });
    const [response] = await once(sending.end(payload), 'response');
    const bytes = await buffer(response);
    const raw = bytes.toString();
    const reply = /json/.test(response.headers['content-type']) ? JSON.parse(raw) : { bytes };
    checkReply(method, path, reply);
    // Out of sight of `toEqual`, which then compares the reply alone.
    return Object.defineProperties(reply, {
      status: { value: response.statusCode },
      headers: { value: response.headers },
      raw: { value: raw },
    });
  }

  const post = (path, body, options) => http('POST', path, body, options);
  const get = (path, options) => http('GET', path, undefined, options);
  const dataOf = (reply) => {
    if (!reply.ok) throw new Error(`The harness refused: ${reply.raw}`);
    return reply.data;
  };

  return {
    port,
    http,
    get,
    post,
    invoke: (channel, ...args) => post(`/ipc/invoke/${encodeURIComponent(channel)}`, { args }),
    inPage: async (js, window) => dataOf(await post(`/test/execute${window ? `?window=${window}` : ''}`, { js })),
    inMain: async (js) => dataOf(await post('/test/execute?process=main', { js })),
    // Unfolded, so that a line which is logged twice cannot pass for one.
    logs: async (query = '') =>
      dataOf(await get(`/dev/logs?${query}`)).entries.flatMap((entry) => Array(entry.times ?? 1).fill(entry)),
    ready: async () => dataOf(await get('/health?wait=30000')),
  };
}
