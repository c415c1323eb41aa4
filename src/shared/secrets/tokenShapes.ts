/** The start of each well-known kind of token, and the least number of characters that follow it. */
const SHAPES: [start: string, length: number][] = [
  ['gh[pousr]_', 30],
  ['github_pat_', 30],
  ['glpat-', 20],
  ['npm_(?=[A-Za-z0-9]{36}|[A-Za-z0-9]*…)', 36],
  [String.raw`sk-(?=[\w-]{0,80}[A-Z…]|[0-9a-f]{32})`, 20],
  ['[sr]k_(?:live|test)_', 16],
  ['xox[abeprs]-', 10],
  ['A[KS]IA(?=[A-Z0-9]{16}\\b|[A-Z0-9]*…)', 16],
  ['AIza', 35],
  [String.raw`ya29\.`, 20],
  ['hf_(?=[A-Za-z]{30}|[A-Za-z]*…)', 30],
];

/** One that was cut counts however little is left of it. */
const TOKENS = SHAPES.map(([start, length]) => String.raw`${start}(?:[\w-]{${length},}|[\w-]+(?=…))`);
const JWT = String.raw`eyJ[\w-]{8,}\.eyJ[\w-]*(?:\.[\w-]*|(?=…))`;
const keyMark = (word: string): string => `-----${word} [A-Z ]{0,20}PRIVATE KEY-----`;
/** Whatever stands between its marks. One that was cut goes on over the joins by which `util.inspect` splits a text. */
const PRIVATE_KEY = String.raw`${keyMark('BEGIN')}(?:[^-]*(?:-(?!----)[^-]*)*${keyMark('END')}|[\w\s+/=\\:,]*(?:["'\x60] \+\s+["'\x60][\w\s+/=\\:,]*)*)`;

export const TOKEN_SHAPES = new RegExp(String.raw`(?<![\w-])(?:${[...TOKENS, JWT].join('|')})|${PRIVATE_KEY}`, 'g');
