import type { Page } from '../../../core/pages/page.js';

/**
 * For an action that has failed, or the page would take a button or a key to be still down. The debugger pauses a busy
 * page to say where it is stuck, which drops all input until the next frame. That is not waited for.
 */
export async function letGo(page: Page, release: () => Promise<unknown>): Promise<void> {
  if (page.status !== 'busy') return void (await release().catch(() => {}));
  page
    .run('new Promise(requestAnimationFrame)')
    .then(release)
    .catch(() => {});
}
