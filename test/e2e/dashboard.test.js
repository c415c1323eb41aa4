import { describe, expect, it } from 'vitest';
import { sharedBrowser } from '../support/dashboard.js';
import { plainMain, sharedRun } from '../support/run.js';
import { inShell } from '../support/shell.js';

const MARKUP = '<img src=x onerror=globalThis.pwned=1>';

const openDashboard = sharedBrowser();

describe('the dashboard of an app with 1,000 channels', () => {
  const app = sharedRun({
    options: ['--metadata', 'metadata.json'],
    files: {
      'metadata.json': { echo: { description: `Repeat it ${MARKUP}`, example: ["it's"], prefer: 'count' } },
      'index.html': `<title>x</title><p>undefined ${MARKUP.replace('<', '&lt;')}</p>`,
      ...plainMain(`
        for (let index = 0; index < 1000; index++) ipcMain.handle('channel-' + index, () => index);
        ipcMain.handle(${JSON.stringify(MARKUP)}, (_event, value) => value);
        ipcMain.handle('rpc', (_event, procedure, params = {}) => params);
        ipcMain.handle('held', () => new Promise((resolve) => (globalThis.release = resolve)));
        await openWindow();`),
    },
  });

  it('searches, calls a channel and shows it in the trace, by keyboard alone', async () => {
    const { page, text, requested } = await openDashboard(app.port);
    await page.locator('[role=option]').first().waitFor();
    await page.keyboard.press('/');
    await page.keyboard.type('CHANNEL-99');
    await expect.poll(() => page.locator('[role=option]').count()).toBe(11);
    await page.keyboard.press('ArrowDown');
    await text('h2:visible').toContain('channel-990');
    await page.keyboard.press('Enter');
    await page.keyboard.type('{"args":["marker"]}');
    await page.keyboard.press('Control+Enter');
    await text('[aria-label=Reply]').toMatch(/Succeeded.*data 990/s);
    await page.locator('[aria-selected=true] .inner').waitFor();

    await page.getByRole('tab', { selected: true }).focus();
    for (let presses = 0; presses < 3; presses++) await page.keyboard.press('ArrowRight');
    await text().toMatch(/channel-990 \("marker"\) → 990/);
    await page.locator('summary:visible').last().press('Enter');
    await text().toContain('result 990');
    await page.getByRole('tab', { name: 'Channels' }).click();
    await text('[aria-label=Call]').toMatch(/^channel-990.*Succeeded/s);
    expect(requested.filter((url) => !url.includes(`//localhost:${app.port}/`))).toEqual([]);
  });

  it('starts from the example, shows what to prefer, and copies a curl line that works', async () => {
    const { page, text } = await openDashboard(app.port);
    await page.getByRole('searchbox').fill('repeat');
    await text('[role=listbox]').toContain('Prefer count');
    await page.getByRole('button', { name: 'Copy as curl' }).click();
    await page.getByRole('button', { name: 'Copied' }).waitFor();
    const { stdout } = await inShell(await page.evaluate(() => navigator.clipboard.readText()));
    expect(JSON.parse(stdout).data).toEqual(["it's"]);
    await page.getByLabel('Arguments').fill('{oops');
    await page.getByRole('button', { name: 'Call', exact: true }).click();
    await text('[aria-label=Reply]').toContain('No double quote arrived');
  });

  it("shows a channel's signature, code and procedures, and a repeated log line once", async () => {
    await app.invoke('rpc', 'notes.add');
    await app.inMain(`for (let time = 0; time < 3; time++) console.warn('Retrying')`);
    const { page, open, press, text } = await openDashboard(app.port);
    await page.getByRole('searchbox').fill('params =');
    await text('[aria-label=Call]').toMatch(/^rpc.*\(procedure, params = \{}\).*notes\.add 1×/s);
    await page.getByText('Code', { exact: true }).click();
    await text('[aria-label=Call]').toContain('=> params');
    await press('See its messages');
    await text().toMatch(/^(?!.*channel-990).*rpc › notes\.add/s);
    await open('Logs');
    await text().toMatch(/3× Retrying/);
  });

  it("shows the app's text as text in every view", async () => {
    const { page, open, text } = await openDashboard(app.port);
    await app.invoke(MARKUP, MARKUP);
    await app.inPage(`console.log(${JSON.stringify(MARKUP)}); __devHarnessState = () => ${JSON.stringify(MARKUP)}`);
    await page.getByRole('searchbox').fill('<img');
    await text().toContain(MARKUP);
    for (const view of ['State', 'Logs', 'Trace', 'Screen']) {
      await open(view);
      await text().toContain(view === 'Screen' ? MARKUP.slice(0, 20) : MARKUP);
      expect(await page.evaluate(() => [globalThis.pwned, document.querySelector('img:not([src^=blob])')])).toEqual([
        undefined,
        null,
      ]);
    }
    await expect.poll(() => page.getByRole('img').evaluate((image) => image.naturalWidth)).toBe(800);
  });

  it('keeps a bounded list under a flood of logs, and finishes a pending call', async () => {
    const { page, open, text } = await openDashboard(app.port, '#logs');
    await app.inMain(`{ const { write } = process.stdout; process.stdout.write = () => true;
      for (let line = 1; line <= 20_000; line++) console.log('flood', line); process.stdout.write = write; }`);
    await text().toContain('flood 20000');
    expect(await page.getByRole('log').locator('details').count()).toBe(300);
    const opened = page.locator('summary', { hasText: 'flood 20000' });
    await opened.click();
    await text().toContain('msg "flood 20000"');
    await app.inMain(`for (let line = 1; line <= 50; line++) console.log('later', line)`);
    await text().toContain('later 50');
    expect((await opened.boundingBox()).y).toBeGreaterThan(0);
    await page.getByRole('searchbox').fill('flood 16001');
    await text().toContain('flood 16001');

    await open('Trace');
    const held = app.invoke('held');
    await text().toContain('pending');
    await app.inMain('release("at last")');
    await held;
    await text().toMatch(/held \(\) → "at last"/);
  });

  it('is served to browsers alone, under a strict policy', async () => {
    const headers = (await openDashboard(app.port)).response.headers();
    expect(headers['content-security-policy']).toMatch(
      /^default-src 'none'; script-src 'sha256-[^ ]+';.*frame-ancestors 'none'/,
    );
    expect([headers['cross-origin-opener-policy'], headers['set-cookie']]).toEqual(['same-origin', undefined]);
    expect((await app.get('/', { headers: { Accept: '*/*' } })).ok).toBe(true);
  });

  it("is out of reach of the app's own pages: in a frame, a pop-up or a webview", async () => {
    const window = await app.open('openWindow', { webPreferences: { webSecurity: false, webviewTag: true } });
    const url = `http://localhost:${app.port}/`;
    const script = `const loaded = (tag, type) => new Promise((resolve) => {
        const element = Object.assign(document.createElement(tag), { src: '${url}' });
        element.addEventListener(type, resolve);
        document.body.append(element);
      });
      open('${url}');
      Promise.all([loaded('iframe', 'load'), loaded('webview', 'did-stop-loading')]).then(() => 0)`;
    // Not by /test/execute, which a new frame interrupts on Electron 36.
    await app.inMain(`require('electron').webContents.fromId(${window}).executeJavaScript(${JSON.stringify(script)})`);
    const frames = `require('electron').webContents.getAllWebContents().flatMap((contents) => contents.mainFrame.framesInSubtree)`;
    await expect
      .poll(() => app.inMain(`${frames}.filter((frame) => frame.url === '${url}').length`))
      .toBeGreaterThanOrEqual(2);
    expect(await app.inMain(`${frames}.filter((frame) => frame.origin.includes('localhost')).length`)).toBe(0);
  });
});
