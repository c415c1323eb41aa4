// Turns Chromium's accessibility tree into the few items that a reader needs.
import type { Protocol } from 'devtools-protocol';
import type { Redactor } from '../../../../shared/secrets/redactor.js';
import { Handle, type Dom } from '../dom.js';
import { editorText, type Piece } from '../editorText.js';
import { CONTROL_ROLES } from '../roles.js';
import { everyItem, roleNamed, type Item } from './item.js';
import { readLayout, type LaidOut } from './layout.js';
import { maskSecrets } from './secrets.js';

type AxNode = Protocol.Accessibility.AXNode;

const PICKER_ROLES = ['color', 'date-field', 'time-field'];
const OPERABLE = new Set([...CONTROL_ROLES, ...PICKER_ROLES, 'listbox', 'option', 'treeitem']);
/** Their insides only repeat their value. */
const FIELDS = new Set(['textbox', 'searchbox', 'spinbutton', 'slider', ...PICKER_ROLES]);
const SKIPPED = new Set(['inlinetextbox', 'listmarker', 'separator', 'scrollbar']);
/** These say nothing unless they have a name. */
const WRAPPERS = new Set([
  ...['generic', 'none', 'paragraph', 'labeltext', 'legend', 'section', 'sectionheader', 'sectionfooter', 'group'],
  ...['strong', 'emphasis', 'code', 'mark', 'time', 'abbr', 'subscript', 'superscript', 'rowgroup', 'menulistpopup'],
]);
const NO_STRUCTURE = /^(?:rootwebarea|layouttable)/;
const FLAGS = ['checked', 'pressed', 'selected', 'expanded', 'disabled', 'readonly', 'required', 'invalid', 'focused'];

const HIDDEN_FIELD = /\b(?:xterm-helper-textarea|inputarea|native-edit-context)\b/;

/** With `scopes`, only what is inside those elements. Secret values are masked. */
export async function readItems(dom: Dom, redactor: Redactor, scopes?: Handle[]): Promise<Item[]> {
  const { top, parents } = await dom.frames();
  const frameIds = [...parents.keys()];
  const readTree = async (frameId: string): Promise<[string, AxNode[]]> => [
    frameId,
    (await dom.send('Accessibility.getFullAXTree', { frameId })).nodes,
  ];
  const [layout, trees, unseen] = await dom.reading(() =>
    Promise.all([
      readLayout(dom),
      Promise.all(frameIds.map(readTree)),
      Promise.all(frameIds.map(async (frameId) => (await dom.find(frameId, 'unseenElements')) ?? [])),
    ]),
  );
  const idsOf = (handles: Handle[]): Set<number> => new Set(handles.map(({ backendNodeId }) => backendNodeId));
  const reader = new Reader(layout, new Map(trees), idsOf(unseen.flat()));
  const items = scopes
    ? [...new Set(scopes.map(({ frameId }) => frameId))].flatMap((frameId) => reader.frame(frameId, idsOf(scopes)))
    : reader.frame(top);

  for (const item of everyItem(items)) {
    const { role, handle } = item;
    if (role !== 'textbox' || !handle || !HIDDEN_FIELD.test(layout.get(handle.backendNodeId)?.attribute('class') ?? ''))
      continue;
    item.value = (await dom.on(handle, 'drawnLines')) || undefined;
  }
  maskSecrets(items, redactor);
  return items;
}

interface Place {
  frameId: string;
  byId: Map<string, AxNode>;
}

class Reader {
  constructor(
    private readonly layout: Map<number, LaidOut>,
    private readonly trees: Map<string, AxNode[]>,
    private readonly unseen: Set<number>,
  ) {}

  frame(frameId: string, scopes?: Set<number>): Item[] {
    const nodes = this.trees.get(frameId) ?? [];
    const place = { frameId, byId: new Map(nodes.map((node) => [node.nodeId, node])) };
    const isInScope = (node: AxNode): boolean => {
      for (let step = this.laidOut(node); step; step = step.parent) if (scopes?.has(step.backendNodeId)) return true;
      return !scopes;
    };
    // A plain wrapper has no node in the tree, so a scope is the topmost nodes inside it.
    const topmost = (node: AxNode): AxNode[] => (isInScope(node) ? [node] : childrenOf(node, place).flatMap(topmost));
    const roots = nodes.slice(0, 1).flatMap(topmost);
    return joinText(roots.flatMap((node) => this.itemsOf(node, place)));
  }

  private laidOut({ backendDOMNodeId = 0 }: AxNode): LaidOut | undefined {
    return this.layout.get(backendDOMNodeId);
  }

  private itemsOf(node: AxNode, place: Place, parent?: LaidOut): Item[] {
    const own = this.laidOut(node);
    const inner = (): Item[] => childrenOf(node, place).flatMap((child) => this.itemsOf(child, place, own ?? parent));
    const properties = new Map(node.properties?.map(({ name, value }) => [name as string, value.value as unknown]));
    const role = roleOf(node, properties);
    if (SKIPPED.has(role) && !properties.has('focusable')) return [];
    if (NO_STRUCTURE.test(role) || (node.ignored && role !== 'none')) return inner();

    const item: Item = {
      role: role === 'none' ? 'generic' : role,
      name: String(node.name?.value ?? ''),
      states: statesOf(role, properties, own),
      handle: own && new Handle(place.frameId, own.backendNodeId),
      isOperable: own !== undefined && !node.ignored && (OPERABLE.has(role) || properties.get('focusable') === true),
      children: [],
    };
    const element = own?.tag === '#text' ? own.parent : (own ?? parent);
    if (element && this.unseen.has(element.backendNodeId)) item.states.push('not visible');
    if (role === 'text' || role === 'linebreak') return [asText(item, own, parent, place)];
    if (own?.innerFrameId || role === 'iframe') return node.ignored ? [] : [this.asFrame(item, own)];

    const isField = FIELDS.has(role) || (role === 'combobox' && properties.has('editable'));
    const children = isField ? [] : inner();
    // Chromium makes up a 0 for a field that only has the role.
    const value = String((role === 'spinbutton' && !own?.isDotted ? own?.typed : undefined) ?? node.value?.value ?? '');
    if (value) setValue(item, value, properties, own);
    if (item.value && properties.get('editable') === 'richtext') item.value = editorText(this.piecesOf(node, place));
    if (own && !item.isOperable && (children.length > 0 || !node.ignored)) item.isOperable = isClickable(own, children);
    if (WRAPPERS.has(role) && !item.name.trim() && !item.isOperable) return children;

    adopt(item, joinText(children), isNamedByContent(node));
    if (own?.tag === 'select') for (const option of everyItem(item.children)) option.isOperable = false;
    const isEmpty = !item.name && item.value === undefined && item.children.length === 0;
    return isEmpty && !item.isOperable && !/^(?:cell|gridcell|canvas|progressbar)$/.test(role) ? [] : [item];
  }

  private piecesOf(node: AxNode, place: Place): Piece[] {
    if (!/^(?:StaticText|LineBreak)$/.test(String(node.role?.value)))
      return childrenOf(node, place).flatMap((child) => this.piecesOf(child, place));
    const block = this.laidOut(node)?.block;
    return block === undefined ? [] : [{ text: String(node.name?.value), block }];
  }

  private asFrame(item: Item, own: LaidOut | undefined): Item {
    const frameId = own?.innerFrameId;
    if (frameId && this.trees.has(frameId)) return { ...item, isOperable: false, children: this.frame(frameId) };
    return { ...item, states: ['in another process'] };
  }
}

const childrenOf = ({ childIds = [] }: AxNode, { byId }: Place): AxNode[] =>
  childIds.flatMap((id) => byId.get(id) ?? []);

function roleOf(node: AxNode, properties: Map<string, unknown>): string {
  const role = roleNamed(String(node.role?.value ?? 'none'));
  const isEditor = properties.get('editable') === 'richtext' && properties.get('focusable') === true;
  return isEditor && WRAPPERS.has(role) ? 'textbox' : role;
}

function statesOf(role: string, properties: Map<string, unknown>, own: LaidOut | undefined): string[] {
  const flags = FLAGS.flatMap((flag) => {
    const value = String(properties.get(flag));
    if (value === 'mixed') return `${flag}=mixed`;
    return value === 'true' ? flag : flag === 'expanded' && value === 'false' ? 'collapsed' : [];
  });
  const [current, sort] = [own?.attribute('aria-current'), own?.attribute('aria-sort')];
  return [
    ...(role === 'heading' && properties.has('level') ? [`level=${String(properties.get('level'))}`] : []),
    ...(properties.get('modal') ? ['modal'] : []),
    ...(current && current !== 'false' ? ['current'] : []),
    ...(sort === 'ascending' || sort === 'descending' ? [`sorted=${sort}`] : []),
    ...flags,
  ];
}

function setValue(item: Item, value: string, properties: Map<string, unknown>, own: LaidOut | undefined): void {
  item.value = String(properties.get('valuetext') || value);
  const names = [
    own?.isDotted ? 'password' : undefined,
    ...['type', 'name', 'id', 'autocomplete'].map((name) => own?.attribute(name)),
  ];
  if (properties.has('editable')) item.valueNames = [item.name, ...names.filter((name) => name !== undefined)];
}

/** A listener alone says little on what holds controls: frameworks listen on the root. */
const isClickable = (own: LaidOut, children: Item[]): boolean =>
  own.tag !== 'label' && (own.looksClickable || (own.hasClickListener && !children.some(holdsOperable)));

const holdsOperable = ({ isOperable, children }: Item): boolean => isOperable || children.some(holdsOperable);

const isNamedByContent = ({ name }: AxNode): boolean =>
  name?.sources?.some(({ type, value, superseded }) => type === 'contents' && value && !superseded) ?? false;

function asText(item: Item, own: LaidOut | undefined, parent: LaidOut | undefined, { frameId }: Place): Item {
  // A span that only looks clickable has no node of its own.
  for (let step = own?.parent; step && step !== parent; step = step.parent) {
    if (step.looksClickable && step.tag !== 'label' && parent)
      return { ...item, role: 'generic', isOperable: true, handle: new Handle(frameId, step.backendNodeId) };
  }
  return { ...item, role: 'text', isOperable: false, block: (own ?? parent)?.block };
}

function joinText(items: Item[]): Item[] {
  const joined: Item[] = [];
  for (const item of items) {
    const last = joined.at(-1);
    if (
      last?.role === 'text' &&
      item.role === 'text' &&
      last.block === item.block &&
      last.states.length === item.states.length
    )
      last.name += item.name;
    else joined.push(item);
  }
  for (const item of joined) item.name = item.name.trim();
  return joined.filter(({ role, name }) => role !== 'text' || name);
}

/** Says each thing once: in the name, or in the children. */
function adopt(item: Item, children: Item[], isNamedByThem: boolean): void {
  const isAllText = children.every(({ role }) => role === 'text');
  const text = isAllText ? children.map(({ name }) => name).join(' ') : '';
  item.name = item.name.trim();
  // A dialog's body often takes the focus, and is no control for that.
  const isControl = item.isOperable && !(item.role === 'generic' && children.some(holdsOperable));
  if (isNamedByThem && (isAllText || isControl)) item.children = children.filter(holdsOperable);
  else if (isNamedByThem) Object.assign(item, { name: '', children });
  else if (isAllText && item.role === 'generic' && !item.name && text.length < 200) item.name = text;
  else if (!isAllText || text !== item.name) item.children = children;
}
