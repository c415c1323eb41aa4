// An edit, good or bad, under the dev servers that apps use.
import { describe, expect, it, onTestFinished } from 'vitest';
import { DEV_SERVERS, runUnderDevServer } from '../support/devServers.js';
import { edit, placeIn } from '../support/editableApp.js';
import { forWholeFile } from '../support/launch.js';

const PRICES = 'src/main/prices.ts';

const waitUntilFresh = (app, ms) => app.get(`/health?wait=${ms}&fresh=true`);

describe.each(DEV_SERVERS)('under %s', (tool) => {
  describe('with a watcher', () => {
    const app = forWholeFile((onCleanUp) => runUnderDevServer(tool, { watch: true }, onCleanUp));
    const at = (text) => placeIn(app.folder, text);

    it('an error in a handler has its source line', async () => {
      const { meta } = await app.invoke('price', 'gold');
      expect(meta.error.stack).toContain(`at priceOf (${at('main throws')}:`);
      expect([meta.stale, (await app.ready()).warnings]).toEqual([undefined, undefined]);
    });

    it('an error in a page or a preload has its source line, in the reply and in the logs', async () => {
      const { meta, effects } = await app.post('/ui/click?effects=true', { selector: '#page' });
      expect(meta.errors).toMatchObject([{ at: at('page throws') }]);
      expect(effects.logs.filter(({ msg }) => /cart|Checking/.test(msg))).toMatchObject([
        { at: at('page logs') },
        { at: at('page throws'), msg: expect.stringContaining(`at checkOut (${at('page throws')}:`) },
      ]);
      const inPreload = await app.post('/ui/click?effects=true', { selector: '#preload' });
      expect(inPreload.effects.logs).toMatchObject([{ at: at('preload throws') }]);
    });

    it('a line of the page that no map fits is marked as generated', async () => {
      await app.post('/control/reload');
      // Or the dev server would reload the page.
      await app.inPage(`navigation.onnavigate = (event) => event.preventDefault()`);
      await edit(app.folder, 'src/renderer/page.ts', (text) => `console.log(1);\nconsole.log(2);\n${text}`);
      await app.printed(/page reload.*page\.ts/);
      const { meta } = await app.post('/ui/click', { selector: '#page' });
      expect(meta.errors[0].at).toMatch(/^http:.*page\.ts:\d+ \[generated\]$/);
      await app.post('/control/reload');
    });

    it('after a good edit of the preload, a wait for fresh code ends with the new one in the page', async () => {
      await edit(app.folder, 'src/preload/index.ts', (text) => text.replace('first', 'second'));
      expect(await waitUntilFresh(app, 20_000)).toMatchObject({ ok: true });
      expect(await app.inPage('edition')).toBe('second');
    });

    it('a throw in the preload has its source line at once, and the fix is waited for', async () => {
      const THROW = `if (Date.now()) throw new Error('No bridge');\n`;
      await edit(app.folder, 'src/preload/index.ts', (text) => THROW + text);
      expect(await waitUntilFresh(app, 600_000)).toMatchObject({
        reason: 'preload-error',
        detail: expect.stringMatching(/No bridge \(.*src\/preload\/index\.ts:1\)/),
      });
      await edit(app.folder, 'src/preload/index.ts', (text) => text.replace(THROW, ''));
      expect(await waitUntilFresh(app, 20_000)).toMatchObject({ ok: true });
    });

    it("a page's code that does not build is named, until it is fixed", async () => {
      const TYPO = 'const x = = 1;\n';
      await edit(app.folder, 'src/renderer/page.ts', (text) => TYPO + text);
      expect((await app.post('/ui/wait', { selector: 'vite-error-overlay' })).ok).toBe(true);
      expect((await app.post('/ui/click?timeout=500', { selector: '#page' })).recovery).toContain('could not build');
      expect(await waitUntilFresh(app, 600_000)).toMatchObject({
        reason: 'stale-code',
        detail: expect.stringMatching(/could not build .*page\.ts:1:/),
      });
      await edit(app.folder, 'src/renderer/page.ts', (text) => text.replace(TYPO, ''));
      expect(await waitUntilFresh(app, 20_000)).toMatchObject({ ok: true });
    });

    it('after a good edit of main, a wait for fresh code ends with the new handler', async () => {
      await edit(app.folder, PRICES, (text) => text.replace('tea: 3', 'tea: 4'));
      expect(await waitUntilFresh(app, 20_000)).toMatchObject({ ok: true });
      expect((await app.invoke('price', 'tea')).data).toBe(4);
    });

    it('after a syntax error in main the old code is named as old, until the error is fixed', async () => {
      await edit(app.folder, PRICES, (text) => text.replace(/tea: \d/, 'tea: = 5'));
      // It does not wait for longer than this test may take. Some start the old build again meanwhile.
      const { reason, detail, data } = await waitUntilFresh(app, 600_000);
      expect([reason, detail]).toEqual(['stale-code', expect.stringMatching(/The command says: .*prices\.ts:\d+/)]);
      expect([data.stale, data.output.join('\n')]).toEqual([[PRICES], expect.stringMatching(/prices\.ts:\d+/)]);
      await app.ready();
      await expect.poll(async () => (await app.invoke('price', 'tea')).meta.stale).toEqual([PRICES]);

      await edit(app.folder, PRICES, (text) => text.replace('= 5', '5'));
      expect(await waitUntilFresh(app, 20_000)).toMatchObject({ ok: true });
      expect((await app.invoke('price', 'tea')).data).toBe(5);
    });

    it('a loop in main has its source line, and the fix replaces the blocked process', async () => {
      const LOOP = 'setInterval(() => { while ((globalThis as { spins?: boolean }).spins); }, 20);\n';
      await edit(app.folder, PRICES, (text) => LOOP + text);
      const { pid } = (await waitUntilFresh(app, 30_000)).data;
      await app.inMain('void setTimeout(() => (globalThis.spins = true), 100)');
      await expect.poll(async () => (await app.get('/health')).data.notReady?.detail).toContain(`${PRICES}:1:`);

      await edit(app.folder, PRICES, (text) => text.replace(LOOP, ''));
      expect((await waitUntilFresh(app, 30_000)).data).toMatchObject({ ready: true, previous: { pid } });
    });

    it('a throw at start-up has its source line, and the fix is waited for', async () => {
      const THROW = `if (process.pid) throw new Error('No till');\n`;
      await edit(app.folder, PRICES, (text) => THROW + text);
      const { reason, detail, data } = await waitUntilFresh(app, 30_000);
      expect([reason, detail]).toEqual(['startup-error', expect.stringContaining(`${PRICES}:1 `)]);
      expect(data.error.stack).toContain(`${PRICES}:1:`);

      await edit(app.folder, PRICES, (text) => text.replace(THROW, ''));
      expect(await waitUntilFresh(app, 30_000)).toMatchObject({ ok: true });
    });
  });

  it('with no watcher, a good edit is named as not running', async () => {
    const app = await runUnderDevServer(tool, { watch: false }, onTestFinished);
    await edit(app.folder, PRICES, (text) => text.replace('tea: 3', 'tea: 4'));
    expect(await app.invoke('price', 'tea')).toMatchObject({ data: 3, meta: { stale: [PRICES] } });
    expect(await app.get('/health?wait=300&fresh=true')).toMatchObject({ reason: 'stale-code' });
  });
});
