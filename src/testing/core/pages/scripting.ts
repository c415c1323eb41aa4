import type { WebContents, WebFrameMain } from 'electron';
import { HOOKS, isDegraded } from '../degradation.js';
import type { DevtoolsSession } from './devtoolsSession.js';

/** A sandbox takes a document's origin away. */
export const mayBeSandboxed = ({ origin, url }: WebFrameMain): boolean =>
  origin === 'null' && !/^(?:data:|about:blank|chrome-error:)/.test(url);

/** Chromium logs an error in a sandboxed page for each script that it refuses. The protocol can ask without one. */
export async function ifRunsScripts(
  page: { contents: WebContents; devtools: DevtoolsSession },
  run: () => Promise<unknown>,
): Promise<unknown> {
  if (!mayBeSandboxed(page.contents.mainFrame) || isDegraded(HOOKS.debugger)) return run();
  const { result } = await page.devtools.send('Runtime.evaluate', {
    expression: "matchMedia('(scripting: none)').matches",
  });
  if (result.value === true) throw new Error('The page runs no scripts.');
  return run();
}
