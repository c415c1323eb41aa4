// An edit, good or bad, under the dev servers that apps use.
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { DEV_SERVERS, runUnderDevServer } from '../support/devServers.js';
import { edit, placeIn } from '../support/editableApp.js';
import { forWholeFile } from '../support/launch.js';

const PRICES = 'src/main/prices.ts';

/** The reply to a wait for fresh code. A restart ends the process that was asked, so then its successor is. */
const waitUntilFresh = (app, ms) =>
  vi.waitFor(
    async () => {
      const reply = await app.get(`/health?wait=${ms}&fresh=true`);
      if (!reply.ok && reply.reason !== 'stale-code') throw new Error(reply.raw);
      return reply;
    },
    { timeout: 40_000, interval: 50 },
  );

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

    it('after a good edit of main, a wait for fresh code ends with the new handler', async () => {
      await edit(app.folder, PRICES, (text) => text.replace('tea: 3', 'tea: 4'));
      expect(await waitUntilFresh(app, 20_000)).toMatchObject({ ok: true });
      expect((await app.invoke('price', 'tea')).data).toBe(4);
    });

    it('after a syntax error in main the old code is named as old, until the error is fixed', async () => {
      await edit(app.folder, PRICES, (text) => text.replace(/tea: \d/, 'tea: = 5'));
      await app.printed(/PARSE_ERROR|Unexpected/);
      expect(await waitUntilFresh(app, 1500)).toMatchObject({ reason: 'stale-code', data: { stale: [PRICES] } });
      await expect.poll(async () => (await app.invoke('price', 'tea')).meta.stale).toEqual([PRICES]);

      await edit(app.folder, PRICES, (text) => text.replace('= 5', '5'));
      expect(await waitUntilFresh(app, 20_000)).toMatchObject({ ok: true });
      expect((await app.invoke('price', 'tea')).data).toBe(5);
    });
  });

  it('with no watcher, a good edit is named as not running', async () => {
    const app = await runUnderDevServer(tool, { watch: false }, onTestFinished);
    await edit(app.folder, PRICES, (text) => text.replace('tea: 3', 'tea: 4'));
    expect(await app.invoke('price', 'tea')).toMatchObject({ data: 3, meta: { stale: [PRICES] } });
    expect(await app.get('/health?wait=300&fresh=true')).toMatchObject({ reason: 'stale-code' });
  });
});
