// The state of an app with 1,000 channels and a Zustand store. Playwright is handed the store, which the harness must find.
import { build } from 'esbuild';
import { deepStrictEqual, ok } from 'node:assert';
import { root } from '../scripts/lib/paths.js';
import { openApp, poster } from './benchApp.js';
import { inTurns, reportRatio, timed } from './figures.js';

const ROUNDS = 7;
const BYTES_A_ROW = 200;

/** A script that gives a page a store of about this size, as `window.table`. */
export async function storeScript(bytes) {
  const contents = `import { createStore } from 'zustand/vanilla';
    const rows = Array.from({ length: ${bytes / BYTES_A_ROW} }, (_, id) => ({ id, text: String(id).padEnd(165), tags: ['a'] }));
    window.table = createStore(() => ({ rows, step: 0 }));`;
  const { outputFiles } = await build({ stdin: { contents, resolveDir: root }, bundle: true, write: false });
  return outputFiles[0].text;
}

async function compare(runtime, size, bytes) {
  const { page, port, close } = await openApp(runtime, { channels: 1000, harness: true });
  const rows = bytes / BYTES_A_ROW;
  await page.addScriptTag({ content: await storeScript(bytes) });
  const { post, agent } = poster(port);
  const get = (path) => post({ method: 'GET', path });
  const dump = async () => JSON.parse(await page.evaluate('JSON.stringify(table.getState())'));
  const STEP = 'table.setState(({ step }) => ({ step: step + 1 }))';

  let replyBytes;
  const [state, part, effects, peerState, peerEffects] = await inTurns(ROUNDS, [
    timed(async () => {
      const data = await get('/dev/state-full');
      replyBytes = JSON.stringify(data).length;
      ok(data.stores.table.rows[0].id === 0);
    }),
    timed(async () => ok((await get(`/dev/stores-state?pick=table.rows.${rows - 1}.id`)) === rows - 1)),
    timed(async () => {
      const reply = await fetch(`http://127.0.0.1:${port}/test/execute?effects=true`, {
        method: 'POST',
        body: JSON.stringify({ js: STEP }),
      });
      deepStrictEqual(
        (await reply.json()).effects.state.map(({ path }) => path),
        ['stores.table.step'],
      );
    }),
    timed(async () => ok((await dump()).rows.length === rows)),
    timed(async () => {
      const before = await dump();
      await page.evaluate(STEP);
      ok((await dump()).step === before.step + 1);
    }),
  ]);
  reportRatio(
    `/dev/state-full with a store of ${size} (${replyBytes} bytes), to Playwright reading it`,
    state,
    peerState,
  );
  reportRatio('  one value of it', part, peerState);
  reportRatio('  a change with effects, to Playwright reading it before and after', effects, peerEffects);
  agent.destroy();
  await close();
}

export async function benchStores(runtime) {
  await compare(runtime, '2 KB', 2000);
  await compare(runtime, '50 MB', 50e6);
}
