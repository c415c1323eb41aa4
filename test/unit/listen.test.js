import { once } from 'node:events';
import { createServer } from 'node:http';
import { beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { addRecord, readRecords } from '../../src/shared/apps/appRecords.ts';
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

/** Larger than any system's process ids. */
const DEAD = 2 ** 30;
/** Any path that exists stands for the socket of a `run` that is alive. */
const LIVE_RUN = { pid: process.pid, socket: import.meta.filename };

it('leaves a free port to the app that is restarting on it, and steps over it on the way up', async () => {
  const port = await freePort();
  for (const kept of [port, port + 1]) addRecord({ name: 'b', appPath: '/b', pid: DEAD, port: kept, run: LIVE_RUN });
  const listening = await start({ defaultPort: port });
  expect(listening.port).toBeGreaterThan(port + 1);
  expect(listening.moved).toContain('"b" in /b, for its next start under run');
});

it.each([
  ['has ended', { ...LIVE_RUN, pid: DEAD }],
  ['has left its id to another process', { ...LIVE_RUN, socket: `${import.meta.filename}.gone` }],
])('takes the port of a run that %s', async (_name, run) => {
  const port = await freePort();
  addRecord({ name: 'b', appPath: '/b', pid: DEAD, port, run });
  expect(await start({ defaultPort: port })).toMatchObject({ port });
});

it('goes back to its port of the same run, though the default is free by now, and is then listed once', async () => {
  const [defaultPort, port] = await Promise.all([freePort(), freePort()]);
  addRecord({ name: 'a', appPath: 'mine', pid: DEAD, port, run: LIVE_RUN });
  const neighbours = new Neighbours('mine', LIVE_RUN);
  expect(await start({ defaultPort, neighbours })).toMatchObject({ port });
  neighbours.join('a', port, expect.unreachable);
  expect(readRecords()).toMatchObject([{ pid: process.pid, port }]);
});

it('says so when another program has taken that port', async () => {
  const other = await holder((response) => response.end());
  addRecord({ name: 'a', appPath: 'mine', pid: DEAD, port: other.port, run: LIVE_RUN });
  const { moved } = await start({ chosenPort: 0, neighbours: new Neighbours('mine', LIVE_RUN) });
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
