import { overlap, reachOf, sizeOf, type Span } from '../inspector/areas.page.js';
import { selectorOf } from '../inspector/selectors.page.js';
import { focusedElement } from '../inspector/tree.page.js';
import type { Seen } from '../inspector/walk.page.js';
import { isInCode, isInEditor, textsOf } from './context.page.js';

const LEAK = /(?<![\w-])(?:(?:undefined)+|NaN[a-z]{0,3})(?![\w-])|\[object [A-Z]\w*\]/;
const CONTEXT_LENGTH = 30;
const BUTTON_TYPE = /^(?:button|submit|reset)$/;
/** Of a line's height. A font's box is taller than its letters, so a tight line loses that much and no ink. */
const SLACK = 0.3;

function linesOf(text: Text): DOMRect[] {
  const range = new Range();
  range.setStart(text, text.data.search(/\S/));
  range.setEnd(text, text.data.trimEnd().length);
  return Array.from(range.getClientRects()).filter((line) => sizeOf(line) > 0);
}

export const showsText = ({ element, inner }: Seen): boolean =>
  textsOf(element)
    .flatMap(linesOf)
    .some((line) => sizeOf(overlap(line, reachOf(inner))) > 0);

function hasFadeOver(clipper: Element): boolean {
  const layers = [clipper.lastElementChild, clipper.nextElementSibling].flatMap((layer) =>
    layer ? getComputedStyle(layer) : [],
  );
  return [...layers, getComputedStyle(clipper, '::before'), getComputedStyle(clipper, '::after')].some(
    ({ position, backgroundImage }) => position === 'absolute' && backgroundImage.includes('gradient'),
  );
}

/** An ellipsis or a fade says that there is more. Flex and grid draw no ellipsis, whatever they are told. */
function saysSo(clipper: Element, isSideways: boolean): boolean {
  const { textOverflow, display, webkitLineClamp, maskImage } = getComputedStyle(clipper);
  if (maskImage !== 'none' || webkitLineClamp !== 'none' || hasFadeOver(clipper)) return true;
  return (
    (isSideways && textOverflow !== 'clip' && !/flex|grid/.test(display)) ||
    clipper.getAnimations({ subtree: true }).length > 0
  );
}

export function clippedText(seen: Seen): (() => string) | undefined {
  const { element, inner, beyond } = seen;
  if (beyond || element instanceof SVGElement) return undefined;
  if (element instanceof HTMLInputElement) return clippedLabel(element, seen.style);
  const texts = inner.x.clipper || inner.y.clipper ? textsOf(element) : [];
  if (texts.length === 0 || isInEditor(element)) return undefined;
  const lines = texts.flatMap(linesOf);
  const lost = ({ clipper, start, end }: Span, edges: (line: DOMRect) => [number, number]): number =>
    !clipper
      ? 0
      : lines.reduce((most, line) => {
          const excess = Math.max(start - edges(line)[0], edges(line)[1] - end);
          return excess > line.height * SLACK ? Math.max(most, excess) : most;
        }, 0);
  const [across, down] = [
    lost(inner.x, (line) => [line.left, line.right]),
    lost(inner.y, (line) => [line.top, line.bottom]),
  ];
  // Text of which nothing shows has been hidden, not cut.
  if ((!across && !down) || !showsText(seen)) return undefined;
  const isSideways = across > 0 && !saysSo(inner.x.clipper as Element, true);
  if (!isSideways && (!down || saysSo(inner.y.clipper as Element, false))) return undefined;
  const clipper = (isSideways ? inner.x.clipper : inner.y.clipper) as Element;
  return () => cutOff(texts.map(({ data }) => data).join(''), isSideways ? across : down, isSideways, clipper);
}

/** The label of an `<input>` button is no text node. */
function clippedLabel(input: HTMLInputElement, style: CSSStyleDeclaration): (() => string) | undefined {
  const excess = BUTTON_TYPE.test(input.type) ? input.scrollWidth - input.clientWidth : 0;
  // One that is drawn as a picture pushes its label out of sight.
  if (excess <= parseFloat(style.fontSize) * SLACK || style.textIndent !== '0px') return undefined;
  return saysSo(input, true) ? undefined : () => cutOff(input.value, excess, true, input);
}

function cutOff(text: string, excess: number, isSideways: boolean, clipper: Element): string {
  const quoted = JSON.stringify(
    text
      .replace(/\s+/g, ' ')
      .trim()
      .slice(0, 2 * CONTEXT_LENGTH),
  );
  return `${quoted} is ${Math.round(excess)} px too ${isSideways ? 'wide' : 'tall'} for ${selectorOf(clipper)}, with no ellipsis and no scrolling.`;
}

export function leakedValue(seen: Seen): (() => string) | undefined {
  const { element, beyond } = seen;
  if (beyond) return undefined;
  const texts = textsOf(element);
  const text =
    element instanceof HTMLInputElement
      ? textOfField(element)
      : [...texts.map(({ data }) => data), ...chosenLabelsOf(element), ...generatedTextsOf(element)].join(' ');
  const leak = LEAK.exec(text);
  if (!leak || isInCode(element) || (texts.length > 0 && !showsText(seen))) return undefined;
  const around = text.slice(Math.max(0, leak.index - CONTEXT_LENGTH), leak.index + leak[0].length + CONTEXT_LENGTH);
  return () => `It shows ${JSON.stringify(around.replace(/\s+/g, ' ').trim())}.`;
}

const chosenLabelsOf = (element: Element): string[] =>
  element instanceof HTMLSelectElement ? Array.from(element.selectedOptions, ({ label }) => label) : [];

/** A badge often draws an attribute, with `content: attr(…)`. Asking every element for its styles would be slow. */
function generatedTextsOf(element: Element): string[] {
  if (!element.getAttributeNames().some((name) => LEAK.test(element.getAttribute(name) ?? ''))) return [];
  return ['::before', '::after']
    .map((pseudo) => getComputedStyle(element, pseudo))
    .filter(({ display, visibility, opacity }) => display !== 'none' && visibility === 'visible' && opacity !== '0')
    .map(({ content }) => /^"(.*)"$/.exec(content)?.[1] ?? '');
}

/** A person may type those words too, so a field's value counts only if it is nothing else. */
function textOfField(field: HTMLInputElement): string {
  const { type, value, placeholder } = field;
  if (BUTTON_TYPE.test(type)) return value;
  if (!value) return placeholder;
  const isOnlyLeak = LEAK.exec(value)?.[0] === value;
  return isOnlyLeak && /^(?:text|url|email|tel)$/.test(type) && field !== focusedElement() ? value : '';
}
