// What an element is called and what it holds, after the W3C's "Accessible Name and Description Computation".
import { contentOf, isEditorRoot } from '../inspector/fields.page.js';
import { buttonText, generatedText, isInline } from '../inspector/text.page.js';
import { childNodesOf, matches } from '../inspector/tree.page.js';

const VALUED = 'textarea, select, input:not([type="checkbox" i], [type="radio" i])';
const CAPTION = ':scope > :is(legend, caption, title)';
/** What a row of a tree or an item of a menu holds, and is not named by. */
const NESTED = '[role="group"], [role="tree"], [role="menu"], [role="listbox"], [role="grid"]';

/** Those whose values have gone into names. They may hold secrets, and lie outside what is being read. */
export const fieldsInNames = new Set<Element>();

export const tidy = (name: string | null | undefined): string => (name ? name.replace(/\s+/g, ' ').trim() : '');

/** Text as it is drawn. An icon font's glyphs are no text, and its case stays, or a secret would not be known. */
export function asDrawn(data: string, style: CSSStyleDeclaration): string {
  const text = data.replace(/[\p{Co}\xad]/gu, '');
  const { whiteSpaceCollapse: collapse } = style;
  const spaced =
    collapse === 'collapse' || collapse === 'preserve-breaks'
      ? text.replace(collapse === 'collapse' ? /[ \t\n\r\f]+/g : /[ \t]+/g, ' ')
      : text;
  const isDotted = /\S/.test(spaced) && style.getPropertyValue('-webkit-text-security') !== 'none';
  return isDotted ? '•'.repeat(spaced.length) : spaced;
}

/** The name that the page has given it, other than by its content or its tooltip. */
export function givenName(element: Element, labels: Element[] = []): string {
  const parts = (element.ariaLabelledByElements ?? []).map((label) =>
    textFor(label, label === element ? undefined : element, !label.checkVisibility()),
  );
  return (
    tidy(parts.join(' ')) ||
    tidy(element.getAttribute('aria-label')) ||
    tidy(labels.map((label) => textFor(label, element)).join(' ')) ||
    tidy(nativeName(element))
  );
}

function nativeName(element: Element): string | null | undefined {
  if (element instanceof HTMLInputElement) return element.type === 'image' ? element.alt : buttonText(element);
  if (element instanceof HTMLOptionElement || element instanceof HTMLOptGroupElement) return element.label;
  if (element instanceof HTMLImageElement || element instanceof HTMLAreaElement) return element.alt;
  const hasCaption = element instanceof SVGElement || matches(element, 'fieldset, table');
  const caption = hasCaption && element.querySelector(CAPTION);
  return caption ? textFor(caption, undefined, caption instanceof SVGElement) : undefined;
}

export const tooltipOf = (element: Element): string =>
  tidy(element.getAttribute('title')) || tidy(element.getAttribute('placeholder') ?? element.ariaPlaceholder);

export const nameByContent = (element: Element): string => tidy(contentText(element, undefined, false));

function contentText(element: Element, named: Element | undefined, showsHidden: boolean): string {
  const style = getComputedStyle(element);
  const isShown = showsHidden || style.visibility === 'visible';
  const drawn = (text: string): string => (isShown ? asDrawn(text, style) : '');
  const parts = childNodesOf(element).map((node) =>
    node instanceof Text
      ? drawn(node.data)
      : node instanceof Element && !matches(node, NESTED)
        ? textFor(node, named, showsHidden)
        : '',
  );
  return [drawn(generatedText(element, '::before')), ...parts, drawn(generatedText(element, '::after'))].join('');
}

/** What an element adds to the name of `named`. */
function textFor(element: Element, named: Element | undefined, showsHidden = false): string {
  if (element === named || matches(element, 'script, style')) return '';
  const { display } = getComputedStyle(element);
  if (!showsHidden && (display === 'none' || element.ariaHidden === 'true')) return '';
  const isField = matches(element, VALUED) || isEditorRoot(element);
  if (isField) fieldsInNames.add(element);
  const own = isField ? valueOf(element) : tidy(element.getAttribute('aria-label')) || element.getAttribute('alt');
  if (own || isField || matches(element, 'br')) return ` ${own ?? ''} `;
  const content = matches(element, 'svg') ? (nativeName(element) ?? '') : contentText(element, named, showsHidden);
  if (!tidy(content)) return element.hasAttribute('title') ? ` ${tooltipOf(element)} ` : content;
  return isInline(display) ? content : ` ${content} `;
}

/** Of a field, a list or a gauge. A secret is as many dots. */
export function valueOf(element: Element): string {
  const spoken =
    element.getAttribute('aria-valuetext') || (!matches(element, 'input') && element.getAttribute('aria-valuenow'));
  if (spoken) return spoken;
  if (element instanceof HTMLSelectElement) return element.selectedOptions[0]?.label ?? '';
  if (element instanceof HTMLProgressElement && element.position < 0) return '';
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  if (element instanceof HTMLInputElement && element.files)
    return Array.from(element.files, ({ name }) => name).join(', ');
  const { value, isDotted } = contentOf(element);
  return isDotted ? '•'.repeat(value.length) : value;
}
