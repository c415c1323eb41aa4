import {
  childNodesOf,
  isVisible,
  parentElementOf,
  parentNodeOf,
  rootOf,
  shadowOf,
  shadowRootsIn,
} from './tree.page.js';

const PLAIN_NAME = /^[a-z][\w-]{0,40}$/i;
const MAX_WORDS_LENGTH = 60;
/** Much more than is shown, since a secret that is cut in two cannot be masked. */
const MAX_TEXT_LENGTH = 2000;

/** In the document, or in `host`'s shadow root. Failing that, in the shadow roots below. A string is a syntax error. */
export function query(selector: string, host?: Element): Element[] | string {
  const scope = host ? (shadowOf(host) ?? host) : document;
  const within = (root: ParentNode): Element[] => Array.from(root.querySelectorAll(selector));
  try {
    const found = within(scope);
    return found.length > 0 ? found : shadowRootsIn(scope).flatMap(within);
  } catch {
    return selector;
  }
}

/** Matches this element alone, in its frame. */
export function selectorOf(element: Element): string {
  const root = rootOf(element);
  const isUnique = (selector: string): boolean => root.querySelectorAll(selector).length === 1;
  const steps: string[] = [];
  for (let step: Element | null = element; ; step = parentElementOf(step)) {
    const anchor: string | undefined = step ? namesOf(step).find(isUnique) : root === document ? '' : ':host';
    if (anchor !== undefined || !step) {
      const path = [anchor, ...steps].filter(Boolean).join(' > ');
      return root instanceof ShadowRoot ? `${selectorOf(root.host)} >>> ${path}` : path;
    }
    steps.unshift(stepTo(step));
  }
}

function namesOf(element: Element): string[] {
  const tag = CSS.escape(element.localName);
  const id = element.getAttribute('id');
  const classes = Array.from(element.classList).filter((name) => PLAIN_NAME.test(name));
  return [...(id ? [`#${CSS.escape(id)}`] : []), ...classes.slice(0, 2).map((name) => `${tag}.${name}`), tag];
}

function stepTo(element: Element): string {
  const [{ localName }, parentNode] = [element, parentNodeOf(element)];
  const alike = Array.from(parentNode?.childNodes ?? []).filter((node) => (node as Element).localName === localName);
  return CSS.escape(localName) + (alike.length > 1 ? `:nth-of-type(${alike.indexOf(element) + 1})` : '');
}

export interface Description {
  selector: string;
  text?: string;
  visible: boolean;
}

/** Without what has been typed into an editor, which may be a secret. `innerText` leaves out only that of other fields. */
function textAround(element: Element): string {
  if ((element as HTMLElement).isContentEditable === true) return '';
  if (!element.querySelector('[contenteditable]')) return (element as HTMLElement).innerText ?? '';
  const textOf = (node: Node): string =>
    node instanceof Element ? (node.checkVisibility() ? textAround(node) : '') : node instanceof Text ? node.data : '';
  return childNodesOf(element).map(textOf).join(' ');
}

export function describe(element: Element): Description {
  const text = (element.ariaLabel ?? textAround(element)).replace(/\s+/g, ' ').trim();
  return {
    selector: selectorOf(element),
    text: text.slice(0, MAX_TEXT_LENGTH) || undefined,
    visible: isVisible(element),
  };
}

export function inWords(element: Element): string {
  const { selector, text } = describe(element);
  // Cut between words, for the same reason.
  const words = text && (text.length > MAX_WORDS_LENGTH ? text.slice(0, MAX_WORDS_LENGTH).replace(/ ?\S*$/, '') : text);
  return words ? `${selector} (${JSON.stringify(words)})` : selector;
}
