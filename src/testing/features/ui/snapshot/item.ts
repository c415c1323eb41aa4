import type { Handle } from '../dom.js';

/** One line of an outline. A piece of text has the role `text`, and the text as its name. */
export interface Item {
  role: string;
  name: string;
  value?: string;
  /** Names by which the value may be a secret. */
  valueNames?: string[];
  states: string[];
  handle?: Handle;
  isOperable: boolean;
  children: Item[];
  /** For text: neighbours that are laid out in the same block read as one. */
  block?: number;
}

/** Chromium's own roles, and ARIA's older names, as an outline spells them. */
const SYNONYMS = new Map(
  Object.entries({
    img: 'image',
    statictext: 'text',
    disclosuretriangle: 'button',
    disclosuretrianglegrouped: 'button',
    colorwell: 'color',
    inputtime: 'time-field',
    date: 'date-field',
    datetime: 'date-field',
    iframepresentational: 'iframe',
  }),
);

export function roleNamed(name: string): string {
  const role = name.trim().toLowerCase();
  return SYNONYMS.get(role) ?? role;
}

export function everyItem(items: Item[], all: Item[] = []): Item[] {
  for (const item of items) {
    all.push(item);
    everyItem(item.children, all);
  }
  return all;
}
