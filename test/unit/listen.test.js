import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { listen } from '../../src/testing/http/listen.ts';
import { hasIpv6, localServer } from '../support/network.js';

/** Holds a free port, and answers each question with `respond`. */
async function holder(respond, host = '127.0.0.1') {
  const server = await localServer((_request, response) => respond(response, server, ++server.asked), { host });
  server.asked = 0;
  return server;
}

const asApp = (name, id) => (response) =>
  response.writeHead(403, { 'X-Harness-App': name, 'X-Harness-App-Id': id }).end();

async function start(wish) {
  const listening = await listen(createServer, { appId: 'mine', ...wish });
  onTestFinished(() => listening.servers.forEach((server) => server.close()));
  return listening;
}

it('moves up from a default port that another app holds, without waiting, and names that app', async () => {
  const other = await holder(asApp('n%C3%B6tes', 'theirs'));
  const { port, movedBy } = await start({ defaultPort: other.port });
  expect(port).toBeGreaterThan(other.port);
  expect([movedBy, other.asked]).toEqual(['the app "nötes"', 1]);
});

it('starts nothing on a chosen port that is held', async () => {
  const other = await holder((response) => response.end());
  await expect(start({ chosenPort: other.port })).rejects.toThrow(`port ${other.port} is held by another program`);
});

it.runIf(hasIpv6)('does not share a number with a holder of ::1 alone, and lets go of its half', async () => {
  const other = await holder((response) => response.end(), '::1');
  const { port, servers } = await start({ defaultPort: other.port });
  expect([port > other.port, servers.length]).toEqual([true, 2]);
  const probe = createServer().listen(other.port, '127.0.0.1');
  await once(probe, 'listening');
  probe.close();
});

it.each([
  ['still answers', asApp('lab', 'mine')],
  ['already hangs up', (response) => response.destroy()],
])('waits for the same app on its way out, which %s', async (_name, respond) => {
  const dying = await holder((response, server, asked) => {
    respond(response);
    if (asked === 3) server.close();
  });
  const { port, movedBy } = await start({ defaultPort: dying.port });
  expect([port, movedBy]).toEqual([dying.port, undefined]);
});

it('moves on when the same app stays', async () => {
  const twin = await holder(asApp('lab', 'mine'));
  expect((await start({ defaultPort: twin.port })).movedBy).toBe('another copy of this app');
});
