import { chromium } from 'playwright';
import { expect, inject, onTestFinished } from 'vitest';
import { forWholeFile } from './launch.js';

/** One browser for a whole file. The function opens the dashboard in a new profile, at `rest` of its address. */
export function sharedBrowser() {
  const shared = forWholeFile(async (onCleanUp) => {
    const browser = await chromium.launch({ executablePath: inject('browser'), args: ['--disable-gpu'] });
    onCleanUp(() => browser.close());
    return { browser };
  });

  return async (port, rest = '', options = {}) => {
    const context = await shared.browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'], ...options });
    onTestFinished(() => context.close());
    const page = await context.newPage();
    page.setDefaultTimeout(20_000);
    const requested = [];
    const errors = [];
    page.on('request', (request) => requested.push(request.url())).on('pageerror', (error) => errors.push(error));
    onTestFinished(() => expect(errors).toEqual([]));
    const response = await page.goto(`http://localhost:${port}/${rest}`);

    const open = (name) => page.getByRole('tab', { name }).click();
    const press = (name) => page.getByRole('button', { name, exact: true }).click();
    const choose = (channel) => page.getByRole('option').getByText(channel, { exact: true }).click();
    return {
      page,
      response,
      requested,
      open,
      press,
      choose,
      async call(channel, body) {
        await open('Channels');
        await choose(channel);
        if (body !== undefined) await page.getByLabel('Arguments').fill(body);
        await press('Call');
      },
      text: (selector = 'main') => expect.poll(() => page.locator(selector).filter({ visible: true }).innerText()),
    };
  };
}
