import { sizeOf } from '../inspector/areas.page.js';
import { selectorOf } from '../inspector/selectors.page.js';
import { isVisible, matches, rootOf } from '../inspector/tree.page.js';
import { walk, type Seen } from '../inspector/walk.page.js';
import { CONTROL_ROLES, PICKER_ROLES } from '../roles.js';
import { everyItem } from '../snapshot/item.js';
import { itemsInDocument } from '../snapshot/readItems.page.js';
import { isInEditor } from './context.page.js';
import { coveredControl, isPutAway, offscreenControl } from './controlRules.page.js';
import { MAX_OF_A_KIND, type Anomaly, type AnomalyKind } from './kinds.js';
import { frontTest, isShutToMouse } from './layers.page.js';
import { clippedText, leakedValue, showsText } from './textRules.page.js';

/** A finding's words are worked out only if it is listed. */
type Rule = (seen: Seen) => (() => string) | undefined;

const NEEDS_A_NAME = new Set([...CONTROL_ROLES, ...PICKER_ROLES, 'listbox']);

const DRAWN =
  'img, svg, canvas, video, iframe, webview, embed, object, input, button, select, textarea, progress, meter';

/** For the element around a frame. */
export const isInPlay = (element: Element): boolean =>
  isVisible(element) && element.checkVisibility({ opacityProperty: true }) && frontTest()(element);

export function findAnomalies(kinds: AnomalyKind[]): { anomalies: Anomaly[]; count: number } {
  const unnamed = everyItem(kinds.includes('unnamed-control') ? itemsInDocument() : [])
    .filter(({ role, name }) => NEEDS_A_NAME.has(role) && !name)
    .map(({ source }) => source);
  const rules = Object.entries(rulesFor(new Set(unnamed))).filter(([kind]) => kinds.includes(kind as AnomalyKind));
  const isInFront = frontTest();
  const anomalies: Anomaly[] = [];
  const counts: Partial<Record<string, number>> = {};
  const report = (kind: AnomalyKind, element: Element, detail: () => string): void => {
    const count = (counts[kind] = (counts[kind] ?? 0) + 1);
    if (count <= MAX_OF_A_KIND) anomalies.push({ kind, selector: selectorOf(element), detail: detail() });
  };

  let isBlank = kinds.includes('blank-page');
  walk((seen) => {
    isBlank &&= !drawsSomething(seen);
    if (isPutAway(seen)) return;
    for (const [kind, rule] of rules) {
      const detail = rule(seen);
      if (detail && isInFront(seen.element)) report(kind as AnomalyKind, seen.element, detail);
    }
  });
  const page = document.body ?? document.documentElement;
  if (isBlank) report('blank-page', page, () => 'It shows no text, image or control. The logs may say why.');
  if (kinds.includes('covered-control') && isShutToMouse())
    report('covered-control', page, () => 'It has pointer-events: none, so no control takes a click.');
  return { anomalies, count: Object.values(counts).reduce<number>((sum, count = 0) => sum + count, 0) };
}

function rulesFor(unnamed: Set<Element>): Record<Exclude<AnomalyKind, 'blank-page'>, Rule> {
  return {
    'clipped-text': clippedText,
    'covered-control': coveredControl,
    'offscreen-control': offscreenControl,
    'broken-image': brokenImage,
    'leaked-value': leakedValue,
    'duplicate-id': duplicateIds(),
    'unnamed-control': ({ element, box }) =>
      // A list that drops from a control goes by that control's name.
      unnamed.has(element) && sizeOf(box) > 1 && !isInEditor(element) && element.role !== 'listbox'
        ? () => `This <${element.localName}> has no text, label or aria-label, so nothing says what it does.`
        : undefined,
  };
}

function brokenImage({ element }: Seen): (() => string) | undefined {
  if (!(element instanceof HTMLImageElement) || !element.complete || element.naturalWidth > 0) return undefined;
  const source = element.currentSrc || element.getAttribute('src')?.trim();
  return source ? () => `${source.slice(0, 200)} did not load.` : undefined;
}

/** One finding for each id, at its second use. */
function duplicateIds(): Rule {
  const firstUses = new Map<Node, Map<string, Element | undefined>>();
  return ({ element }) => {
    const id = element.getAttribute('id');
    // Icons are pasted in with their ids, to no harm.
    if (!id || element instanceof SVGElement) return undefined;
    const root = rootOf(element);
    const uses = firstUses.get(root) ?? new Map<string, Element | undefined>();
    const first = uses.get(id);
    firstUses.set(root, uses.set(id, uses.has(id) ? undefined : element));
    return first && (() => `${selectorOf(first)} has the id ${JSON.stringify(id)} too.`);
  };
}

function drawsSomething(seen: Seen): boolean {
  const { element, style, box, beyond } = seen;
  if (beyond) return false;
  if (showsText(seen)) return true;
  if (sizeOf(box) === 0) return false;
  const hasDrawnPseudo = ['::before', '::after'].some((pseudo) =>
    /[^"]/.test(getComputedStyle(element, pseudo).content.replace(/^(?:none|normal)$/, '')),
  );
  return (
    matches(element, DRAWN) ||
    style.backgroundImage.includes('url(') ||
    hasDrawnPseudo ||
    element.getAnimations().length > 0
  );
}
