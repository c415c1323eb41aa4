export interface Valued {
  value?: string;
  /** Names by which the value may be a secret. */
  valueNames?: string[];
}

/** One line of an outline. A piece of text has the role `text`, and the text as its name. */
export interface Item<Source> extends Valued {
  role: string;
  name: string;
  states: string[];
  /** The element: itself in the page, its id on the way, and its handle in the main process. */
  source: Source;
  isOperable: boolean;
  /** A custom element, which may have a role that only Chromium knows. */
  isOpaque?: boolean;
  /** Of an editor that has another role than a field's, and so shows what it holds as its name or its children. */
  edited?: Valued;
  children: Item<Source>[];
}

/** Chromium's own roles, and ARIA's older names, as an outline spells them. */
const SYNONYMS = new Map(
  Object.entries({
    img: 'image',
    statictext: 'text',
    presentation: 'none',
    colorwell: 'color',
    inputtime: 'time-field',
    date: 'date-field',
    datetime: 'date-field',
  }),
);

export function roleNamed(name: string): string {
  const role = name.trim().toLowerCase();
  return SYNONYMS.get(role) ?? role;
}

export function everyItem<Source>(items: Item<Source>[], all: Item<Source>[] = []): Item<Source>[] {
  for (const item of items) {
    all.push(item);
    everyItem(item.children, all);
  }
  return all;
}

const FLAGS = ['checked', 'pressed', 'selected', 'expanded', 'disabled', 'readonly', 'required', 'invalid', 'focused'];

/** From the values of ARIA's states. */
export function flagsOf(valueOf: (flag: string) => unknown): string[] {
  return FLAGS.flatMap((flag) => {
    const value = String(valueOf(flag));
    if (value === 'mixed') return `${flag}=mixed`;
    return value === 'true' ? flag : flag === 'expanded' && value === 'false' ? 'collapsed' : [];
  });
}
