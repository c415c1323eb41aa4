import { once } from 'node:events';
import { createServer } from 'node:http';
import { beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { addRecord } from '../../src/shared/apps/appRecords.ts';
import { Neighbours } from '../../src/shared/gateway/neighbours.ts';
import { appIdOf } from '../../src/shared/apps/identity.ts';
import { listen } from '../../src/shared/gateway/listen.ts';
import { tempFolder } from '../support/appFolder.js';
import { freePort, remove } from '../support/launch.js';
import { hasIpv6, localServer } from '../support/network.js';

beforeEach(async () => {
  const home = await tempFolder();
  vi.stubEnv('HOME', home).stubEnv('USERPROFILE', home);
  return () => remove(home);
});

/** Holds a free port, and answers each question with `respond`. */
async function holder(respond, host = '127.0.0.1') {
  const server = await localServer((_request, response) => respond(response, server, ++server.asked), { host });
  server.asked = 0;
  return server;
}

const asApp = (name, id) => (response) =>
  response
    .writeHead(403, { 'X-Harness-App': name, 'X-Harness-App-Id': appIdOf(id), 'X-Harness-Pid': process.pid })
    .end();

async function start(wish) {
  const listening = await listen(createServer, { neighbours: new Neighbours('mine'), ...wish });
  onTestFinished(() => listening.servers.forEach((server) => server.close()));
  return listening;
}

it('moves up from a default port that another app holds, without waiting, and names that app', async () => {
  const other = await holder(asApp('n%C3%B6tes', 'theirs'));
  const { port, moved } = await start({ defaultPort: other.port });
  expect(port).toBeGreaterThan(other.port);
  expect([moved, other.asked]).toEqual([`port ${other.port} is held by the app "nötes"`, 1]);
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
  const { port, moved } = await start({ defaultPort: dying.port });
  expect([port, moved]).toEqual([dying.port, undefined]);
});

it('moves on when the same app stays', async () => {
  const twin = await holder(asApp('lab', 'mine'));
  expect((await start({ defaultPort: twin.port })).moved).toContain('another copy of this app');
});

it('tells one worktree from another by its folder and process', async () => {
  const other = await holder(asApp('notes', '/trees/b'));
  addRecord({ name: 'notes', appPath: '/trees/b', pid: process.pid, port: other.port });
  const { moved } = await start({ defaultPort: other.port });
  expect(moved).toBe(`port ${other.port} is held by the app "notes" in /trees/b, pid ${process.pid}`);
});

it('names the run that holds a port for an app which has exited', async () => {
  const pid = 2 ** 30;
  const headers = { 'X-Harness-App': 'b', 'X-Harness-Pid': pid };
  const other = await holder((response) => response.writeHead(403, headers).end());
  // Any path that exists stands for the socket of a `run` that is alive.
  addRecord({
    name: 'b',
    appPath: '/b',
    pid,
    port: other.port,
    run: { pid: process.pid, socket: import.meta.filename },
  });
  expect((await start({ defaultPort: other.port })).moved).toContain('"b" in /b, for its next start under run');
});

it('goes back to the port that it had under a run, though the default is free by now', async () => {
  const [defaultPort, lastPort] = await Promise.all([freePort(), freePort()]);
  expect(await start({ defaultPort, lastPort })).toMatchObject({ port: lastPort });
});

it('says so when another program has taken that port', async () => {
  const other = await holder((response) => response.end());
  const { moved } = await start({ chosenPort: 0, lastPort: other.port });
  expect(moved).toBe(`port ${other.port} is held by another program`);
});

// Linux refuses such a bind, so here the harness's servers take another loopback address, and every bind succeeds.
it.runIf(process.platform === 'linux').each(['darwin', 'win32'])(
  'on %s, leaves a port alone where it could bind beside the server that answers there',
  async (platform) => {
    const other = await holder((response) => response.end());
    let lastAddress = 1;
    const bindsAnywhere = () => {
      const server = createServer();
      const { listen: bind } = server;
      return Object.assign(server, { listen: ({ port }) => bind.call(server, port, `127.0.0.${++lastAddress}`) });
    };
    const wish = { neighbours: new Neighbours('mine'), defaultPort: other.port, platform };
    const { port, moved, servers } = await listen(bindsAnywhere, wish);
    for (const server of servers) server.close();
    expect([port > other.port, moved]).toEqual([true, `port ${other.port} is held by another program`]);
  },
);
