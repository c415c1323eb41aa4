import type { WebFrameMain } from 'electron';
import { isDegraded } from '../degradation.js';
import type { Page } from './page.js';

/** A sandbox takes a document's origin away. */
export const mayBeSandboxed = ({ origin, url }: WebFrameMain): boolean =>
  origin === 'null' && !/^(?:data:|about:blank|chrome-error:)/.test(url);

/** Chromium logs an error in a sandboxed page for each script that it refuses. The protocol can ask without one. */
export async function ifRunsScripts(page: Page, run: () => Promise<unknown>): Promise<unknown> {
  if (!mayBeSandboxed(page.contents.mainFrame) || isDegraded('debugger')) return run();
  const { result } = await page.devtools.send('Runtime.evaluate', {
    expression: "matchMedia('(scripting: none)').matches",
  });
  if (result.value === true) throw new Error('The page runs no scripts.');
  return run();
}
