import { z } from 'zod';
import { advice, byCaller, option } from '../../../../shared/advice.js';
import type { Redactor } from '../../../../shared/secrets/redactor.js';
import { clip } from '../../../../shared/values/json.js';
import { words } from '../../../core/routing/inputs.js';
import type { Scene } from '../scene/scene.js';
import { Finder } from '../targets/finder.js';
import type { Locator } from '../targets/locator.js';
import { refs } from '../targets/refs.js';
import { outline } from './outline.js';
import { readItems } from './readItems.js';

export const DEFAULT_SNAPSHOT_BYTES = 30_000;
const MAX_TITLE_LENGTH = 100;
/** For the rest of the reply. */
const ENVELOPE_BYTES = 420;
const MIN_TEXT_BYTES = 100;

export const snapshotOutput = z.object({
  title: z.string(),
  text: z.string(),
  cut: words().optional(),
  hint: z.string().optional(),
});

export async function takeSnapshot(
  scene: Scene,
  redactor: Redactor,
  locator: Locator | undefined,
  maxBytes = DEFAULT_SNAPSHOT_BYTES,
): Promise<z.output<typeof snapshotOutput>> {
  const { page } = scene.main;
  const scopes = locator && (await new Finder(scene, redactor).some(locator));
  const items = await readItems(scene, redactor, { scopes });
  const title = clip(redactor.text(page.contents.getTitle()), MAX_TITLE_LENGTH);
  const budget = Math.max(MIN_TEXT_BYTES, maxBytes - ENVELOPE_BYTES - Buffer.byteLength(title));
  const { text, isCut } = outline(items, budget, redactor, (handle) => refs.of(scene, handle));
  return {
    title,
    text,
    cut: isCut
      ? advice`The parts marked … are left out. Narrow it with ${option('ref', 'REF')}, ${option('selector', 'CSS')} (such as li:nth-child(n${byCaller('%2B', '+')}100)) or ${byCaller('?role=&name=', 'role and name')}, or raise ${option('maxBytes')}.`
      : undefined,
    hint: items.length > 0 ? undefined : 'Nothing is shown there: it is empty, hidden, or behind a modal.',
  };
}
