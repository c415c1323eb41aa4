// Keys as people name them, and as a US keyboard sends them.
import { invalid } from '../../../../shared/failure.js';
import { didYouMean, nearest } from '../../../../shared/nearest.js';
import { clip } from '../../../../shared/values/json.js';

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  /** What it types. */
  text?: string;
}

export interface Chord {
  modifiers: Modifier[];
  key: Key;
}

const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
export type Modifier = keyof typeof MODIFIER_BITS;

export const bitsOf = (modifiers: Modifier[]): number =>
  modifiers.reduce((bits, name) => bits | MODIFIER_BITS[name], 0);

const primaryModifier = (platform: NodeJS.Platform): Modifier => (platform === 'darwin' ? 'Meta' : 'Control');
const PRIMARY = primaryModifier(process.platform);

const NAMED_CODES = {
  ...{ Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Control: 17, Alt: 18, Pause: 19, CapsLock: 20, Escape: 27 },
  ...{ PageUp: 33, PageDown: 34, End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 },
  ...{ PrintScreen: 44, Insert: 45, Delete: 46, Meta: 91, ContextMenu: 93 },
  ...Object.fromEntries(Array.from({ length: 24 }, (_, index) => [`F${index + 1}`, 112 + index])),
};

/** The code of each key that types, its key code, and what it types without Shift and with it. */
const TYPING: [code: string, keyCode: number, characters: string][] = [
  ...[...'abcdefghijklmnopqrstuvwxyz'].map((letter): [string, number, string] => {
    const capital = letter.toUpperCase();
    return [`Key${capital}`, capital.charCodeAt(0), letter + capital];
  }),
  ...[...')!@#$%^&*('].map((sign, digit): [string, number, string] => [`Digit${digit}`, 48 + digit, `${digit}${sign}`]),
  ['Space', 32, '  '],
  ['Semicolon', 186, ';:'],
  ['Equal', 187, '=+'],
  ['Comma', 188, ',<'],
  ['Minus', 189, '-_'],
  ['Period', 190, '.>'],
  ['Slash', 191, '/?'],
  ['Backquote', 192, '`~'],
  ['BracketLeft', 219, '[{'],
  ['Backslash', 220, '\\|'],
  ['BracketRight', 221, ']}'],
  ['Quote', 222, `'"`],
];

const ALIASES = {
  ...{ ctrl: 'Control', cmd: 'Meta', command: 'Meta', super: 'Meta', win: 'Meta', option: 'Alt' },
  ...{ mod: PRIMARY, cmdorctrl: PRIMARY, commandorcontrol: PRIMARY, controlormeta: PRIMARY },
  ...{ esc: 'Escape', return: 'Enter', del: 'Delete', plus: '+', '\n': 'Enter', '\r': 'Enter', '\t': 'Tab' },
  ...{ up: 'ArrowUp', down: 'ArrowDown', left: 'ArrowLeft', right: 'ArrowRight' },
};

const NAMES = new Map([
  ...Object.keys(NAMED_CODES).map((name) => [name.toLowerCase(), name] as const),
  ...TYPING.map(([code, , characters]) => [code.toLowerCase(), characters.charAt(0)] as const),
  ...Object.entries(ALIASES),
]);

export const isModifier = (name: string): name is Modifier => Object.hasOwn(MODIFIER_BITS, name);

export function keyNamed(name: string): Key {
  const keyCode = NAMED_CODES[name as keyof typeof NAMED_CODES];
  return {
    key: name,
    code: isModifier(name) ? `${name}Left` : name,
    keyCode,
    text: name === 'Enter' ? '\r' : undefined,
  };
}

/** One character, as a person would type it. */
export const chordTyping = (character: string): Chord => chordOf([], NAMES.get(character) ?? character);

/** Reads `Control+K`, `ctrl+shift+p`, and Electron's accelerators. */
export function parseChord(chord: string): Chord {
  const parts = chord.length === 1 ? [chord] : chord.trim().split(/\s*\+\s*(?=.)/);
  const names = parts.map(
    (part) => NAMES.get(part.toLowerCase()) ?? ([...part].length === 1 ? part : unknownKey(part)),
  );
  const last = names.pop() as string;
  const stray = names.find((name) => !isModifier(name));
  if (stray === undefined) return chordOf([...new Set(names as Modifier[])], last);
  throw invalid(
    'bad-key',
    `"${stray}" is not a modifier.`,
    'Press one key at a time, after Control, Shift, Alt or Meta.',
  );
}

function chordOf(held: Modifier[], name: string): Chord {
  if (Object.hasOwn(NAMED_CODES, name)) return { modifiers: held, key: keyNamed(name) };
  const [code = '', keyCode = 0, [plain, shifted] = name + name] =
    TYPING.find(([, , both]) => both.includes(name)) ?? [];
  if (!code) return { modifiers: held, key: { key: name, code, keyCode, text: name } };
  // In `Control+K` the capital is only how the key is labelled.
  const needsShift = name !== plain && !(held.length > 0 && code.startsWith('Key'));
  const modifiers: Modifier[] = needsShift && !held.includes('Shift') ? [...held, 'Shift'] : held;
  const key = (modifiers.includes('Shift') ? shifted : plain) as string;
  return { modifiers, key: { key, code, keyCode, text: key } };
}

/** One text for each chord, however it was typed. */
export const spell = ({ modifiers, key }: Chord): string => `${modifiers.toSorted().join()} ${key.code || key.key}`;

function unknownKey(name: string): never {
  throw invalid(
    'bad-key',
    `There is no key "${clip(name, 50)}".`,
    `${didYouMean(nearest(name, [...Object.keys(NAMED_CODES), 'Space']))}Write a chord as Control+K. To type several characters, send {"text":"…"}.`,
  );
}
