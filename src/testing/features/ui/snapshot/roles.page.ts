// An element's role and states, as Chromium gives them to a screen reader.
import { isDisabled } from '../inspector/controls.page.js';
import { choicesOf, isEditorRoot } from '../inspector/fields.page.js';
import { closest, isFrameHolder, matches, parentOf } from '../inspector/tree.page.js';
import { CONTROL_ROLES } from '../roles.js';
import { flagsOf, roleNamed } from './item.js';

/** `a:b` gives tag or type `a` the role `b`. A word alone is both. */
const table = (text: string): Map<string, string> =>
  new Map(text.split(/\s+/).map((pair) => [pair.split(':')[0], pair.split(':').at(-1)] as [string, string]));

const BY_TAG = table(`article aside:complementary audio blockquote button canvas caption dd:definition del:deletion
  details:group dialog dl:descriptionlist dt:term fieldset:group figcaption figure form h1:heading
  h2:heading h3:heading h4:heading h5:heading h6:heading hr:separator ins:insertion li:listitem main math
  menu:list meter nav:navigation ol:list optgroup:group option output:status progress:progressbar s:deletion search
  summary:button table td:cell textarea:textbox tr:row ul:list video`);

const BY_TYPE = table(`button checkbox color date:date-field datetime-local:date-field file:button image:button
  month:date-field number:spinbutton radio range:slider reset:button search:searchbox submit:button time:time-field
  week:date-field`);

const ARIA_ROLES = new Set([
  ...CONTROL_ROLES,
  ...`alert alertdialog application article banner blockquote caption cell code columnheader complementary contentinfo
    definition deletion dialog document emphasis feed figure form generic grid gridcell group heading image insertion list
    listbox listitem log main mark marquee math menu menubar meter navigation none note option paragraph progressbar
    radiogroup region row rowgroup rowheader scrollbar search separator status strong subscript superscript table tablist
    tabpanel term time timer toolbar tooltip tree treegrid treeitem`.split(/\s+/),
]);

const SECTION = 'article, aside, main, nav, section, [role="article"], [role="main"], [role="region"]';
const FOCUSABLE = 'a[href], button, input, select, textarea, summary, audio[controls], video[controls], [tabindex]';

export const isFocusable = (element: Element): boolean => matches(element, FOCUSABLE);

export function roleOf(element: Element): string {
  // Whatever role it is given, its content has to be read.
  if (isFrameHolder(element)) return element.localName === 'webview' ? 'webview' : 'iframe';
  const given = element
    .getAttribute('role')
    ?.split(/\s+/)
    .map(roleNamed)
    .find((role) => ARIA_ROLES.has(role));
  // What takes the focus cannot be mere decoration.
  const role = given && !(given === 'none' && isFocusable(element)) ? given : nativeRoleOf(element);
  return role === 'generic' && isEditorRoot(element) ? 'textbox' : role;
}

function nativeRoleOf(element: Element): string {
  const { localName } = element;
  const isNamed = (): boolean => matches(element, '[aria-label], [aria-labelledby]');
  const within = (selector: string): Element | undefined => closest(parentOf(element) ?? element, selector);
  switch (localName) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') ? 'link' : 'generic';
    case 'img':
      return matches(element, '[alt=""]:not([title], [aria-label])') ? 'none' : 'image';
    case 'svg':
      return isNamed() || element.querySelector(':scope > title') ? 'image' : 'generic';
    case 'input': {
      const { type, list } = element as HTMLInputElement;
      const role = BY_TYPE.get(type) ?? 'textbox';
      return list && /box$/.test(role) ? 'combobox' : role;
    }
    case 'select':
      return choicesOf(element).isList ? 'listbox' : 'combobox';
    case 'section':
      return isNamed() ? 'region' : 'generic';
    case 'header':
    case 'footer':
      return within(SECTION) ? 'generic' : localName === 'header' ? 'banner' : 'contentinfo';
    case 'li':
    case 'tr':
    case 'td':
    case 'th': {
      const holder = within(localName === 'li' ? 'ul, ol, menu' : 'table')?.getAttribute('role') ?? '';
      if (roleNamed(holder) === 'none') return 'none';
      if (localName === 'th') return headsRow(element) ? 'rowheader' : 'columnheader';
      if (localName === 'td' && holder.endsWith('grid')) return 'gridcell';
    }
  }
  return BY_TAG.get(localName) ?? 'generic';
}

function headsRow(cell: Element): boolean {
  const scope = cell.getAttribute('scope');
  return scope ? /^row/i.test(scope) : Boolean(cell.parentElement?.querySelector(':scope > td:not(:empty)'));
}

export function statesOf(element: Element, role: string, focused: Element | null): string[] {
  const hasAria = element.getAttributeNames().some((name) => name.startsWith('aria-'));
  const aria = (name: string): string | undefined =>
    hasAria ? element.getAttribute(`aria-${name}`)?.toLowerCase() : undefined;
  const [current, sort] = [aria('current'), aria('sort')];
  const level = role === 'heading' && (Number(aria('level') ?? /^h(\d)$/.exec(element.localName)?.[1]) || 2);
  const native = nativeStatesOf(element, role);
  const isMarked = (flag: string): unknown => (flag === 'invalid' && aria(flag) ? aria(flag) !== 'false' : aria(flag));
  return [
    ...(level ? [`level=${level}`] : []),
    ...(/dialog$/.test(role) && (aria('modal') === 'true' || matches(element, ':modal')) ? ['modal'] : []),
    ...(current && current !== 'false' ? ['current'] : []),
    ...(sort === 'ascending' || sort === 'descending' ? [`sorted=${sort}`] : []),
    ...flagsOf((flag) =>
      flag === 'focused' ? element === focused && !isFrameHolder(element) : (native[flag] ?? isMarked(flag)),
    ),
  ];
}

/** These outweigh ARIA's. */
function nativeStatesOf(element: Element, role: string): Record<string, boolean | 'mixed' | undefined> {
  const disabled = ((CONTROL_ROLES.includes(role) || isFocusable(element)) && isDisabled(element)) || undefined;
  if (element instanceof HTMLOptionElement)
    return { selected: element.selected, disabled: matches(element, ':disabled') };
  if (element.localName === 'summary') return { expanded: element.parentElement?.hasAttribute('open') };
  if (!matches(element, 'input, textarea, select')) return { disabled };
  const { type, checked, indeterminate, readOnly, required, validity, willValidate } = element as HTMLInputElement;
  const isToggle = type === 'checkbox' || type === 'radio';
  return {
    checked: isToggle ? (type === 'checkbox' && indeterminate ? 'mixed' : checked) : undefined,
    expanded: type === 'select-one' && role === 'combobox' ? false : undefined,
    disabled,
    readonly: (!isToggle && readOnly) || undefined,
    required: required || undefined,
    // A field that has yet to be filled in is not wrong.
    invalid: (willValidate && !validity.valid && !validity.valueMissing) || undefined,
  };
}
