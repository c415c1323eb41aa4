import { webContents } from 'electron';
import { z } from 'zod';
import { clip } from '../../../shared/values/json.js';
import type { Page } from './page.js';
import type { Pages } from './pages.js';
import { boundsOf, isVisible, ownerOf, typeOf } from './placement.js';

/** A data: URL can hold a whole page. */
const MAX_URL_LENGTH = 2000;

const box = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });

export const windowEntry = z.object({
  id: z.number(),
  type: z.enum(['window', 'view', 'webview']),
  url: z.string(),
  title: z.string(),
  visible: z.boolean(),
  default: z.boolean(),
  status: z.string(),
  hasBridge: z.boolean().nullable(),
  focused: z.boolean(),
  minimized: z.boolean(),
  bounds: box.nullable(),
  // Of the window around a view or a webview.
  windowBounds: box.optional(),
  pid: z.number(),
});
type WindowEntry = z.output<typeof windowEntry>;

export function describeWindow(pages: Pages, page: Page, defaultPage = pages.default()): WindowEntry {
  const { contents } = page;
  const owner = ownerOf(contents);
  return {
    id: page.id,
    type: typeOf(contents),
    url: pages.redactor.text(clip(contents.getURL(), MAX_URL_LENGTH)),
    title: pages.redactor.text(clip(contents.getTitle(), MAX_URL_LENGTH)),
    visible: isVisible(contents),
    default: page === defaultPage,
    status: page.status,
    hasBridge: page.hasBridge ?? null,
    focused: (owner?.isFocused() ?? false) && webContents.getFocusedWebContents() === contents,
    minimized: owner?.isMinimized() ?? false,
    bounds: boundsOf(contents) ?? null,
    windowBounds: typeOf(contents) === 'window' ? undefined : owner?.getBounds(),
    pid: contents.getOSProcessId(),
  };
}

export function listWindows(pages: Pages): WindowEntry[] {
  const defaultPage = pages.default();
  return pages.all().map((page) => describeWindow(pages, page, defaultPage));
}
