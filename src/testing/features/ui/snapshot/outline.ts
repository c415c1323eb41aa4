import type { Redactor } from '../../../../shared/secrets/redactor.js';
import type { Handle } from '../dom.js';
import type { Item } from './item.js';

/** Of the children that are shown of one parent. Long lists are cut first, so that the page keeps its shape. */
const MIN_WIDTH = 6;
const MAX_OPTIONS = 25;
const MAX_NAME_LENGTH = 300;
const LONGEST_REF = 'e000000';

export interface Outline {
  text: string;
  isCut: boolean;
}

/** Indented text that takes at most `maxBytes` as a JSON string. */
export function outline(
  items: Item[],
  maxBytes: number,
  redactor: Redactor,
  refOf: (handle: Handle) => string,
): Outline {
  const write = (width: number, name: typeof refOf): Writer =>
    new Writer(width, maxBytes, redactor, name, items.length === 1 ? items[0] : undefined).add(items, '');
  const fits = (width: number): boolean => !write(width, () => LONGEST_REF).isFull;
  // The widest that fits. No list can have more lines than there are bytes.
  let [width, tooWide] = fits(maxBytes) ? [maxBytes, 0] : [MIN_WIDTH, maxBytes];
  while (tooWide - width > 1) {
    const middle = Math.floor((width + tooWide) / 2);
    if (fits(middle)) width = middle;
    else tooWide = middle;
  }
  const { lines, isCut, isFull } = write(width, refOf);
  return { text: lines.join('\n'), isCut: isCut || isFull };
}

class Writer {
  readonly lines: string[] = [];
  isCut = false;
  isFull = false;
  private bytes = 0;

  constructor(
    private readonly width: number,
    private readonly maxBytes: number,
    private readonly redactor: Redactor,
    private readonly refOf: (handle: Handle) => string,
    /** The one item that was asked for, if that is so. */
    private readonly root?: Item,
  ) {}

  add(items: Item[], indent: string, width = this.width): this {
    // The end of a list is often its newest part.
    const tail = Math.floor(width / 3);
    const [from, to] = items.length > width ? [width - tail, items.length - tail] : [items.length, items.length];
    for (const item of items.slice(0, from)) this.addItem(item, indent);
    if (from < to) this.push(`${indent}… ${to - from} more`);
    this.isCut ||= from < to;
    for (const item of items.slice(to)) this.addItem(item, indent);
    return this;
  }

  private addItem(item: Item, indent: string): void {
    if (this.isFull) return;
    const { role, name, states, handle, children } = item;
    const isDropDown = role === 'combobox' && item !== this.root;
    const width = isDropDown ? Math.min(this.width, MAX_OPTIONS) : this.width;
    const [first] = children;
    const onlyText =
      item.value === undefined &&
      children.length === 1 &&
      first?.role === 'text' &&
      first.states.every((state) => states.includes(state));
    const value = onlyText ? first.name : item.value;
    // What is cut gets a ref too, to ask for the rest with.
    const isLong = children.length > width || (value?.length ?? 0) > this.maxTextLength;
    const words = [
      role,
      name && this.quote(name, role === 'text' ? this.maxTextLength : MAX_NAME_LENGTH),
      handle && (item.isOperable || isLong) && `[ref=${this.refOf(handle)}]`,
      ...states.map((state) => `[${state}]`),
    ];
    const head = words.filter(Boolean).join(' ');
    this.push(indent + (value === undefined ? head : `${head}: ${this.quote(value, this.maxTextLength)}`));
    if (!onlyText) this.add(children, `${indent}  `, width);
  }

  private get maxTextLength(): number {
    return Math.floor(Math.min(this.maxBytes / 3, this.width * 20));
  }

  /** Masked before it is cut, which could part a secret from its name. */
  private quote(raw: string, maxLength: number): string {
    const text = this.redactor.text(raw);
    if (text.length <= maxLength) return JSON.stringify(text);
    this.isCut = true;
    const half = Math.floor(maxLength / 2);
    const cut = `${text.slice(0, half)}…[cut ${text.length - 2 * half} chars]…${text.slice(text.length - half)}`;
    return JSON.stringify(cut.toWellFormed());
  }

  private push(line: string): void {
    this.bytes += Buffer.byteLength(JSON.stringify(line));
    this.isFull ||= this.bytes > this.maxBytes;
    if (!this.isFull) this.lines.push(line);
  }
}
