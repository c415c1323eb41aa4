import { describe, expect, it, onTestFinished } from 'vitest';
import { sharedBrowser } from '../support/dashboard.js';
import { sharedNetworkApp } from '../support/networkApp.js';
import { plainMain, sharedRun } from '../support/run.js';

const REPLY = '[aria-label=Reply]';
const NARROW = { viewport: { width: 375, height: 600 } };
const SENTENCE =
  'The note was saved, and this sentence goes on for much longer than a narrow line has room for. The end';

const openDashboard = sharedBrowser();

/** Whether all of it is on the screen, and none of its text is cut off. */
const isInSight = (locator) =>
  locator.evaluate(
    (element) =>
      new Promise((resolve) => {
        const isWhole = element.scrollWidth <= element.clientWidth;
        new IntersectionObserver(([seen]) => resolve(isWhole && seen.intersectionRatio > 0.99)).observe(element);
      }),
  );

describe('an app with two windows', () => {
  const app = sharedRun({
    files: {
      'index.html': `<title>Notes</title><h1>Notes</h1><script>
        const state = { notes: [{ title: 'Milk' }] };
        window.useNotes = { getState: () => state, getInitialState: () => state, setState() {}, subscribe() {} };
      </script>`,
      ...plainMain(`
        ipcMain.handle('account:login', (_event, user, word) => user);
        ipcMain.handle('vault:open', (_event, passphrase) => true);
        ipcMain.handle('fails-late', () => new Promise((_, reject) => (plain.fail = reject)));
        ipcMain.handle('notes:save', async ({ sender }) => {
          console.log(${JSON.stringify(SENTENCE)});
          require('node:fs').writeFileSync('saved.txt', '');
          sender.send('changed', 7);
          await sender.executeJavaScript('useNotes.getState().notes.push({ title: "Tea" })');
        });
        function crunch(ms) { for (const end = Date.now() + ms; Date.now() < end; ); }
        function nibble(ms) { for (const end = Date.now() + ms; Date.now() < end; ); }
        ipcMain.handle('slow', (plain.slow = () => void [crunch(240), nibble(40)]));
        await openWindow();
        await openWindow();`),
    },
  });

  it('goes back and forward, and has the same place after a reload and in another tab', async () => {
    const { page, open, choose, text } = await openDashboard(app.port);
    await page.getByRole('searchbox').fill('e');
    await choose('sender');
    await choose('files:read');
    await page.getByLabel('Arguments').fill('"typed.md"');
    await page.getByLabel('With effects').check();
    await open('Logs');
    await page.getByRole('searchbox').pressSequentially('a&b c');
    await page.getByLabel('Level').selectOption('warn');
    await page.getByLabel('Window', { exact: true }).selectOption('2');

    await page.reload();
    const other = await openDashboard(app.port, new URL(page.url()).hash);
    for (const each of [page, other.page]) {
      const fields = [
        each.getByRole('searchbox'),
        each.getByLabel('Level'),
        each.getByLabel('Window', { exact: true }),
      ];
      expect(await Promise.all(fields.map((field) => field.inputValue()))).toEqual(['a&b c', 'warn', '2']);
    }
    await open('Channels');
    await text('form .block').toMatch(/files:read\?effects=true&window=2' -d '"typed.md"'/);
    expect(new URL(page.url()).hash).toBe('#channels?search=e&channel=files%3Aread&effects=true&window=2');

    for (let steps = 0; steps < 4; steps++) await page.goBack();
    await text('h2').toContain('sender');
    await page.goForward();
    await text('form .block').toMatch(/files:read\?effects=true' -d '"typed.md"'/);
    for (let steps = 0; steps < 2; steps++) await page.goBack();
    await text('h2').toContain('echo');
  });

  it('stores no arguments that may hold a secret, and puts none in the address or the history', async () => {
    const { page, choose, text } = await openDashboard(app.port);
    const drafts = {
      'account:login': '{"args":["ann","LEAK',
      'vault:open': '"LEAK"',
      echo: '{"apiKey":"LEAK"}',
      note: '"https://ann:LEAK@example.com"',
    };
    for (const [channel, draft] of Object.entries(drafts)) {
      await choose(channel);
      await page.getByLabel('Arguments').pressSequentially(draft);
      await text('form').toContain('A reload forgets');
    }
    await choose('echo');
    expect(await page.getByLabel('Arguments').inputValue()).toBe(drafts.echo);
    const kept = await page.evaluate(() =>
      JSON.stringify([sessionStorage, localStorage, document.cookie, navigation.entries().map(({ url }) => url)]),
    );
    expect(kept).toMatch(/^(?!.*LEAK).*channel=vault/);
    await page.reload();
    expect(await page.getByLabel('Arguments').inputValue()).toBe('');
  });

  it('puts nothing else in the place of a channel or a window that has gone', async () => {
    const { page, text, call } = await openDashboard(app.port, '#channels?channel=removed&window=99');
    await text('[aria-label=Call]').toBe('The app has no channel “removed” now.');
    await call('sender');
    await text(REPLY).toMatch(/^Failed.*99/s);
    await page.getByLabel('Window', { exact: true }).selectOption('2');
    await call('sender');
    await text(REPLY).toMatch(/data 2/);
  });

  it('finds any part of a name in the trace, keeps to a window, and says when nothing matches', async () => {
    await app.inPage(`electronAPI.files.read('one.md'); console.log('from one')`, 1);
    await app.inPage(`electronAPI.files.read('two.md'); electronAPI.echo('other'); console.log('from two')`, 2);
    const { page, open, press, text } = await openDashboard(app.port, '#trace');
    await page.getByRole('searchbox').fill('READ');
    await text().toMatch(/^(?!.*echo).*one\.md.*two\.md/s);
    await page.getByLabel('Window', { exact: true }).selectOption('2');
    await text().toMatch(/^(?!.*one\.md).*two\.md/s);
    await open('Logs');
    await text().toMatch(/^(?!.*from one).*from two/s);
    await page.getByRole('searchbox').fill('from one');
    await text().toContain('Nothing matches');
    await press('Clear the filters');
    await text().toMatch(/from one.*from two/s);
  });

  it('shows under "Errors only" a call that fails after it was first seen', async () => {
    const failing = app.invoke('fails-late');
    await expect.poll(() => app.inMain('Boolean(plain.fail)')).toBe(true);
    const { text } = await openDashboard(app.port, '#trace?errors=true&search=late');
    await text().toContain('Nothing matches');
    await app.inMain(`plain.fail(new Error('Too late'))`);
    await failing;
    await text().toContain('Too late');
  });

  it('calls once for a double click or a held key, however quick the answer', async () => {
    const { page, text } = await openDashboard(app.port, '#channels?channel=count');
    const button = page.getByRole('button', { name: 'Call', exact: true });
    await button.click();
    await text(REPLY).toContain('data 1');
    await button.hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await page.getByLabel('Arguments').focus();
    await text(REPLY).toContain('data 1');

    await page.keyboard.down('Control');
    await page.keyboard.down('Enter');
    await text(REPLY).toContain('data 2');
    await page.keyboard.down('Enter');
    await text(REPLY).toContain('data 2');
    expect(await app.inMain('plain.count')).toBe(2);
  });

  it('draws nothing of a failure in the colour of success', async () => {
    const { page, call, text } = await openDashboard(app.port);
    await call('echo');
    const green = await page.getByText('Succeeded').evaluate((element) => getComputedStyle(element).color);
    await call('files:read', '');
    await text(REPLY).toMatch(/Failed.*The path is empty.*at .*readFile/s);
    await page.getByText('Show the whole reply').click();
    await text(REPLY).toContain('recovery');
    const colours = await page
      .locator(`${REPLY} *`)
      .evaluateAll((all) => all.map((each) => getComputedStyle(each).color));
    expect(colours).not.toContain(green);
  });

  it('brings the reply into sight at a narrow width, with each effect in full, and no view is too wide', async () => {
    const { page, open, call, text } = await openDashboard(app.port, '#channels?effects=true&window=1', NARROW);
    await call('notes:save');
    await text(REPLY).toMatch(/changed \(7\).*file\s+write .*saved\.txt.*notes\.1 added → \{title: "Tea"}/s);
    await text('[aria-label=Reply] [aria-label=Logs] summary').toBe(`info\n${SENTENCE}`);
    expect(await isInSight(page.getByText('Succeeded'))).toBe(true);
    expect(await isInSight(page.locator(REPLY).getByText(SENTENCE))).toBe(true);

    for (const tab of await page.getByRole('tab').all()) {
      expect(await isInSight(tab)).toBe(true);
      await open(await tab.innerText());
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(NARROW.viewport.width);
    }
  });

  it('shows what a call has changed on screen and outside the window', async () => {
    const { page, call, text } = await openDashboard(app.port, '#channels?effects=true');
    await call('echo');
    await text(REPLY).toContain('No effects were seen');
    const effects = {
      ui: { removed: ['  button "Save" [ref=e1]'], added: ['  status: "Saved"'] },
      native: [{ kind: 'notification', title: 'Saved', body: 'One note' }],
    };
    await page.route('**/ipc/invoke/**', (route) => route.fulfill({ json: { ok: true, effects } }));
    await call('echo');
    await text(REPLY).toMatch(
      /notification\s+Saved \{body: "One note"}.*− button "Save" \[ref=e1]\s+\+ status: "Saved"/s,
    );
  });

  it('puts the stores first, searches the state, and says how old it and the screen are', async () => {
    const { page, open, press, text } = await openDashboard(app.port, '#state?window=2');
    await text('[aria-label=Stores]').toMatch(/useNotes.*Milk/s);
    await page.getByRole('searchbox').fill('notes milk');
    await text('.scroller').toBe('stores.useNotes.notes.0.title "Milk"');
    const rename = (title) => app.inPage(`useNotes.getState().notes[0].title = '${title}'`, 2);

    await rename('Oat milk');
    await page.clock.setSystemTime(Date.now() + 200_000);
    await text('.age.warn').toBe('Read 3 min ago');
    await text().not.toContain('Oat');
    await press('Refresh');
    await text().toMatch(/Read just now.*Oat milk/s);
    await rename('Soy milk');
    await page.evaluate(() => dispatchEvent(new Event('focus')));
    await text().toContain('Soy milk');
    await page.getByRole('checkbox', { name: 'Every second' }).check();
    for (const title of ['Rice milk', 'Nut milk']) {
      await rename(title);
      await text().toContain(title);
    }

    await open('Screen');
    await text('.age').toMatch(/^Read (just now|\d s ago)/);
    await page.clock.setSystemTime(Date.now() + 400_000);
    await text('.age.warn').toBe('Read 3 min ago');
  });

  it('draws the profile of a call, and of a while, as bars', async () => {
    const { page, open, call, press, text } = await openDashboard(app.port, '#channels?profile=true');
    await call('slow');
    await text('.bars').toMatch(/^crunch main\s+\d+ ms.*main\.cjs:\d+.*nibble/s);
    const widthOf = async (name) =>
      (await page.locator('.bars li', { hasText: name }).locator('.inner').boundingBox()).width;
    expect(await widthOf('crunch')).toBeGreaterThan(await widthOf('nibble'));

    await open('Profile');
    await page.getByLabel('Length').selectOption('1');
    await app.inMain('void (plain.timer = setInterval(plain.slow, 400))');
    onTestFinished(() => app.inMain('clearInterval(plain.timer)'));
    await press('Record');
    await text().toMatch(/crunch main.*\.cpuprofile/s);
  });
});

describe('an app that uses the network', () => {
  const app = sharedNetworkApp();

  it('lists its requests, opens one, and finds those that failed', async () => {
    const { page, text } = await openDashboard(app.port, '#network');
    await text().toMatch(/200\s+main\s+GET \S+main-start/);
    await app.send('page fetch', `${app.apiUrl}/notes?status=503`, {
      method: 'POST',
      body: '{"title":"Milk","password":"LEAK"}',
    });
    await page.getByRole('checkbox', { name: 'Errors only' }).check();
    await text('[role=log]').toMatch(/^\S+\s+503\s+renderer\s+POST \S+notes\S+\s+\S+ ms$/);
    await page.getByText('/notes').click();
    await text('[aria-label^=Request]').toMatch(/title "Milk".*password "\[redacted]"/s);
    await text('[aria-label^=Response]').toMatch(/access-control-allow-origin\s+\*.*title "Milk"/s);
  });

  it("adds and removes faults, and opens a request from a call's effects", async () => {
    const { page, call, press, text } = await openDashboard(app.port, '#network');
    await page.getByText('Add a fault').click();
    await page.getByLabel('Part of the address').fill('/sync');
    await page.getByLabel('Fault', { exact: true }).selectOption('Answer 500');
    await press('Add');
    await text('.status').toContain('1 fault');
    expect((await app.send('fetch', `${app.apiUrl}/sync`)).status).toBe(500);
    await text('[role=log]').toMatch(/500\s+main\s+GET \S+sync\s+fault/);
    await press('Go offline');
    await press('Remove /sync');
    await text('.faults').toMatch(/^Offline/);
    expect((await app.send('fetch', `${app.apiUrl}/sync`)).error).toBeDefined();
    await press('Remove Offline');
    await text('.status').not.toContain('fault');

    await page.evaluate(() => (location.hash = 'channels?effects=true'));
    await call('load', `"${app.apiUrl}/sync"`);
    await page.locator(REPLY).getByText('/sync').click();
    await text(`${REPLY} [aria-label^=Response]`).toContain('real');
  });
});
