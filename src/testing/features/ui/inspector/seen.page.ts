// What a person can see of a frame, now or after scrolling. A toast that is transparent, or a folded panel, is not.
import { SELF_DRAWN } from './controls.page.js';
import { boxesOf, childNodesOf, closest, everywhere } from './tree.page.js';
import { walk } from './walk.page.js';

function seenElements(): Set<Element> {
  const seen = new Set<Element>();
  walk(({ element, beyond }) => beyond || seen.add(element));
  return seen;
}

export function anySeen(...elements: Element[]): boolean {
  const seen = seenElements();
  return elements.some((element) => seen.has(element) && boxesOf(element).length > 0);
}

/** Those that have a place in the layout all the same. A field is often hidden under a drawing of itself. */
export function unseenElements(): Element[] {
  const seen = seenElements();
  return everywhere('*:not(input, textarea, select, select *, svg *, br)').filter(
    (element) => !seen.has(element) && element.checkVisibility({ visibilityProperty: true }),
  );
}

const plainText = (text: string): string => text.replace(/\s+/g, ' ').trim().normalize().toLowerCase();

/** The strings in its `content`. What follows a slash is only for screen readers. */
function generatedText(element: Element, pseudo: string): string {
  const { content, display } = getComputedStyle(element, pseudo);
  if (!content.includes('"') || display === 'none') return '';
  const parts = content.match(/url\("(?:\\.|[^"\\])*"\)|"(?:\\.|[^"\\])*"|\/.*/g) ?? [];
  return parts
    .map((part) => (part.startsWith('"') ? part.slice(1, -1).replace(/\\a ?/g, ' ').replace(/\\(.)/g, '$1') : ''))
    .join('');
}

/** What is typed into a field does not count. */
export function showsText(text: string, ...scopes: Element[]): boolean {
  const seen = seenElements();
  const textIn = (element: Element): string => {
    const isSeen = seen.has(element);
    if (element instanceof HTMLSelectElement) return isSeen ? ` ${element.selectedOptions[0]?.label ?? ''} ` : '';
    if (element instanceof HTMLInputElement)
      return isSeen && /button|submit/.test(element.type) ? ` ${element.value} ` : '';
    const { display } = getComputedStyle(element);
    if (display === 'none') return '';
    const showsOwn = isSeen && !element.matches('textarea, details:not([open]), canvas, iframe');
    const parts = childNodesOf(element).map((node) =>
      node instanceof Element ? textIn(node) : showsOwn && node instanceof Text ? node.data : '',
    );
    if (isSeen) parts.unshift(generatedText(element, '::before'));
    if (isSeen) parts.push(generatedText(element, '::after'));
    return /^(?:inline|contents)/.test(display) && element.localName !== 'br' ? parts.join('') : ` ${parts.join('')} `;
  };
  const searched = scopes.length > 0 ? scopes : [document.documentElement];
  return innerWidth > 0 && searched.some((scope) => plainText(textIn(scope)).includes(plainText(text)));
}

/** The lines that a terminal or an editor shows around its hidden field, which it keeps from the accessibility tree. */
export function drawnLines(field: Element): string {
  const lines = Array.from(closest(field, SELF_DRAWN)?.querySelectorAll('.xterm-rows > div, .view-line') ?? []);
  return lines
    .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
    .map(({ textContent }) => textContent.replaceAll('\xa0', ' ').trimEnd())
    .join('\n')
    .trimEnd();
}

/** Whether something is still sliding or fading into place. */
export const isInMotion = (): boolean =>
  document
    .getAnimations()
    .some(({ playState, effect }) => playState === 'running' && effect?.getComputedTiming().endTime !== Infinity);
