import type { Redactor } from '../../../../shared/secrets/redactor.js';
import type { Handle } from '../scene/frame.js';
import { CUT, lineOf, linesBelow, valueShown } from './line.js';
import type { Item } from './readItems.js';

/** Of the children that are shown of one parent. Long lists are cut first, so that the page keeps its shape. */
const MIN_WIDTH = 6;
const MAX_OPTIONS = 25;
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
    const { role, source, children } = item;
    const isDropDown = role === 'combobox' && item !== this.root;
    const width = isDropDown ? Math.min(this.width, MAX_OPTIONS) : this.width;
    const maxLength = Math.floor(Math.min(this.maxBytes / 3, this.width * 20));
    // What is cut gets a ref too, to ask for the rest with.
    const isLong = children.length > width || (valueShown(item)?.length ?? 0) > maxLength;
    const ref = source && (item.isOperable || isLong) ? this.refOf(source) : undefined;
    const line = lineOf(item, ref, maxLength, this.redactor);
    this.isCut ||= CUT.test(line);
    this.push(indent + line);
    this.add(linesBelow(item), `${indent}  `, width);
  }

  private push(line: string): void {
    this.bytes += Buffer.byteLength(JSON.stringify(line));
    this.isFull ||= this.bytes > this.maxBytes;
    if (!this.isFull) this.lines.push(line);
  }
}
