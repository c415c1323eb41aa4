// Each route outside /ui, in a small and a large app under `run`, through curl, MCP and the client. It fails for a
// route that is neither timed nor excused here. BENCH_ROUTES=state,logs times only those.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { deepStrictEqual, ok } from 'node:assert';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { loadTable } from '../scripts/lib/routeTable.js';
import { CLI, runApp } from './benchApp.js';
import { inTurns, median, timed } from './figures.js';
import { buildHandlers } from './listing.js';
import { storeScript } from './stores.js';

const ROUNDS = 5;

const APPS = {
  small: { modules: 1, storeBytes: 2000, elements: 10, calls: 10, requests: 1 },
  large: { modules: 50, storeBytes: 5e6, elements: 5000, calls: 3000, requests: 300 },
};

/** The `ui` part has /ui and the anomalies. The others last as long as they are told to, or as the app's own start or end. */
const isExcused = ({ name, path }) =>
  path.startsWith('/ui/') || ['anomalies', 'events', 'profile', 'quit', 'restart'].includes(name);

const LOGPOINT = { file: 'part0.ts', line: 7, expression: 'id' };
const ECHO = { channel: 'echo-0', args: [{ count: 1 }] };

/** A route's name, its input, and a route that undoes it. The reload comes last, since it empties the page. */
const REQUESTS = [
  ...['faults', 'routes', 'health', 'openapi', 'channels', 'doctor', 'stats', 'bridge', 'windows'].map((name) => [
    name,
  ]),
  ...['logs', 'trace', 'network', 'state', 'networkFaults', 'dialogs', 'logpoints'].map((name) => [name]),
  ['channels', { search: 'force' }],
  ['channel', { channel: 'save:item0_0' }],
  ['logs', { search: 'absent' }],
  ['trace', { channel: 'absent' }],
  ['networkEntry', { seq: 1 }],
  ['state', { pick: 'app.name' }],
  ['stateOf', { source: 'stores' }],
  ['stateOf', { source: 'renderer' }],
  ['invoke', ECHO],
  ['send', { channel: 'note' }],
  ['call', { path: 'api.invoke', args: [ECHO.channel, ...ECHO.args] }],
  ['batch', { calls: Array(10).fill(ECHO) }],
  ['execute', { js: '1' }],
  ['execute', { js: '1', process: 'main' }],
  ['execute', { js: 'saved.size', scopeOf: 'save:item0_0' }],
  ['execute', { js: '1', effects: true }],
  ['scopes', { channel: 'save:item0_0' }],
  ['addFault', { channel: 'echo-1', fail: 'Refused.' }, 'removeFaults'],
  ['addNetworkFault', { url: '/absent', delayMs: 1 }, 'removeNetworkFaults'],
  ['queueDialog', { method: 'showMessageBox', answer: { response: 0 } }, 'clearDialogs'],
  ['addLogpoint', LOGPOINT, 'removeLogpoints'],
  ...['removeFaults', 'removeNetworkFaults', 'clearDialogs', 'removeLogpoints', 'resetStats'].map((name) => [name]),
  ['memory'],
  ['focus'],
  ['resize', { width: 700, height: 500 }],
  ['reload'],
];

/** By curl's own clock, which leaves out its start. */
async function byCurl(port, { method, path, parameter }, { [parameter]: named, ...fields }) {
  const isInBody = method === 'POST';
  const url = `127.0.0.1:${port}${path.replace(/[A-Z]+/, named)}?${isInBody ? '' : new URLSearchParams(fields)}`;
  const body = isInBody && Object.keys(fields).length > 0 ? ['-d', JSON.stringify(fields)] : [];
  const args = [
    '-q',
    '-sS',
    '--noproxy',
    '*',
    '--fail-with-body',
    '-X',
    method,
    '-w',
    '%{stderr}%{time_total}',
    url,
    ...body,
  ];
  return 1000 * Number((await promisify(execFile)('curl', args)).stderr.replace(',', '.'));
}

async function openMcp(port) {
  const client = new Client({ name: 'bench', version: '1.0.0' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', '--port', `${port}`] }),
  );
  const { tools } = await client.listTools();
  const callOf = (name, input) => {
    const own = { health: 'status', send: 'invoke' }[name] ?? name;
    if (tools.some((tool) => tool.name === own)) return { name: own, arguments: input };
    const tool = tools.find(({ inputSchema }) => inputSchema.properties.route?.enum.includes(name));
    return { name: tool.name, arguments: { route: name, options: input } };
  };
  return {
    async call(name, input) {
      const { isError, content } = await client.callTool(callOf(name, input));
      ok(!isError, content[0].text);
    },
    close: () => client.close(),
  };
}

/** Gives the app a page, a store, and a past of calls, logs and requests. */
async function fill(app, { storeBytes, elements, calls, requests }) {
  const slowly = app.with({ timeout: 60_000 });
  await slowly.execute(`${await storeScript(storeBytes)}
    document.body.innerHTML = '<p>Row</p>'.repeat(${elements});
    for (let count = 0; count < ${calls}; count++) await api.invoke('echo-' + (count % 10), { log: 'Line ' + count });`);
  await slowly.execute(
    `for (let count = 0; count < ${requests}; count++)
      await (await fetch('http://127.0.0.1:' + (await peers) + '/echo', { method: 'POST', body: '1' })).text();`,
    { process: 'main' },
  );
}

async function measure(runtime, size, routes, requests) {
  const { connect } = await import('electron-dev-harness/client');
  const env = { BENCH_HANDLERS: await buildHandlers(size.modules) };
  const { port, close } = await runApp(runtime, { channels: 10, env });
  const [app, mcp] = [await connect({ port }), await openMcp(port)];
  const rows = [];
  try {
    await fill(app, size);
    for (const [name, input = {}, undo] of requests) {
      const route = routes.find((each) => each.name === name);
      const ways = [
        () => byCurl(port, route, input),
        timed(() => mcp.call(name, input)),
        timed(() => app.request(name, input)),
      ].map((way) => () => way().finally(() => undo && app.request(undo)));
      rows.push([await ways[0](), ...(await inTurns(ROUNDS, ways)).map(median)]);
    }
  } finally {
    await mcp.close();
    await close();
  }
  return rows;
}

export async function benchRoutes(runtime) {
  const { allRoutes, routeSpec } = await loadTable();
  const routes = allRoutes.routes.map(routeSpec);
  const untimed = routes.filter((route) => !isExcused(route) && !REQUESTS.some(([name]) => name === route.name));
  deepStrictEqual(untimed, []);

  const requests = REQUESTS.filter(([name]) => process.env.BENCH_ROUTES?.split(',').includes(name) ?? true);
  const bySize = [];
  for (const size of Object.values(APPS)) bySize.push(await measure(runtime, size, routes, requests));
  const print = (label, groups) =>
    console.log(label.padEnd(48), groups.map((cells) => cells.map((cell) => cell.padStart(7)).join('')).join('  |'));
  print(
    `ms, in the ${Object.keys(APPS).join(' | the ')} app`,
    Array(bySize.length).fill(['first', 'curl', 'MCP', 'client']),
  );
  for (const [index, [name, input = '']] of requests.entries()) {
    const times = bySize.map((rows) => rows[index].map((ms) => ms.toFixed(1)));
    print(`${name} ${input && JSON.stringify(input)}`.slice(0, 48), times);
  }
}
