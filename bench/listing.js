// The channel list of a bundled TypeScript app, against asking Playwright for the name and the text of each handler.
import { build } from 'esbuild';
import { strictEqual } from 'node:assert';
import { mkdir, writeFile } from 'node:fs/promises';
import { inRoot } from '../scripts/lib/paths.js';
import { openApp } from './benchApp.js';
import { inTurns, reportRatio, timed } from './figures.js';

const MODULES = 50;
const HANDLERS_EACH = 20;
const APPS = 3;
const ROUNDS = 15;

const handler = (name) => `
/** Saves the ${name}. */
async function save_${name}(_event: unknown, id: string, options: { force?: boolean } = {}) {
  return options.force ? saved.set(id, '${name}').size : saved.get(id);
}
ipcMain.handle('save:${name}', withErrors(save_${name}));`;

const moduleText = (module) => `import { ipcMain } from 'electron';
const saved = new Map<string, string>();
const withErrors = (fn: (...args: any[]) => Promise<unknown>) => (...args: unknown[]) => fn(...args).catch(String);
${Array.from({ length: HANDLERS_EACH }, (_, index) => handler(`item${module}_${index}`)).join('\n')}`;

/** Returns the bundle's path. Its source map leads to `bench/dist/listing/part0.ts` and so on. */
export async function buildHandlers(modules = MODULES) {
  const folder = inRoot('bench/dist/listing');
  await mkdir(folder, { recursive: true });
  for (let module = 0; module < modules; module++) await writeFile(`${folder}/part${module}.ts`, moduleText(module));
  const contents = Array.from({ length: modules }, (_, module) => `import './part${module}';`).join('');
  const outfile = `${folder}/handlers.cjs`;
  await build({
    stdin: { contents, resolveDir: folder },
    outfile,
    bundle: true,
    platform: 'node',
    external: ['electron'],
    ignoreAnnotations: true,
    sourcemap: true,
  });
  return outfile;
}

function waysToList({ app, port }) {
  const get = async (path) => (await fetch(`http://127.0.0.1:${port}${path}`)).json();
  const byHarness = (query) =>
    timed(async () => strictEqual((await get(`/ipc/channels${query}`)).described, MODULES * HANDLERS_EACH));
  const handlerTexts = ({ ipcMain }) => Array.from(ipcMain._invokeHandlers, ([name, fn]) => [name, String(fn)]);
  return { get, byHarness, byPlaywright: timed(() => app.evaluate(handlerTexts)) };
}

export async function benchListing(runtime) {
  const env = { BENCH_HANDLERS: await buildHandlers() };
  const [firsts, peers] = [[], []];
  for (let count = 1; count <= APPS; count++) {
    const app = await openApp(runtime, { channels: 1, harness: true, env });
    const { get, byHarness, byPlaywright } = waysToList(app);
    // Any first request loads the routes.
    await get('/health');
    peers.push(await byPlaywright());
    firsts.push(await byHarness('')());
    if (count === APPS) {
      const ways = [byHarness(''), byHarness('?search=force'), byHarness('?limit=2000'), byPlaywright];
      const [later, search, whole, playwright] = await inTurns(ROUNDS, ways);
      reportRatio("The first list of 1,000 channels, to Playwright's dump of their handlers", firsts, peers);
      reportRatio('  a later one', later, playwright);
      reportRatio('  a search of their signatures', search, playwright);
      reportRatio('  all 1,000 entries', whole, playwright);
    }
    await app.close();
  }
}
