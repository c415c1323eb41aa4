import { spell, type Chord } from './keys.js';

/** The caret's moves in a macOS text field. With Shift, each extends the selection. */
const MOVES = {
  'Meta ArrowLeft': 'moveToLeftEndOfLine',
  'Meta ArrowRight': 'moveToRightEndOfLine',
  'Meta ArrowUp': 'moveToBeginningOfDocument',
  'Meta ArrowDown': 'moveToEndOfDocument',
  'Alt ArrowLeft': 'moveWordLeft',
  'Alt ArrowRight': 'moveWordRight',
  'Alt ArrowUp': 'moveToBeginningOfParagraph',
  'Alt ArrowDown': 'moveToEndOfParagraph',
  'Control KeyA': 'moveToBeginningOfParagraph',
  'Control KeyE': 'moveToEndOfParagraph',
  'Control KeyB': 'moveBackward',
  'Control KeyF': 'moveForward',
  'Control KeyP': 'moveUp',
  'Control KeyN': 'moveDown',
};

const MAC_COMMANDS = new Map(
  Object.entries({
    ...MOVES,
    ...Object.fromEntries(
      Object.entries(MOVES).map(([chord, move]) => [chord.replace(' ', ',Shift '), `${move}AndModifySelection`]),
    ),
    'Shift Home': 'moveToBeginningOfDocumentAndModifySelection',
    'Shift End': 'moveToEndOfDocumentAndModifySelection',
    'Meta Backspace': 'deleteToBeginningOfLine',
    'Alt Backspace': 'deleteWordBackward',
    'Alt Delete': 'deleteWordForward',
    'Control KeyH': 'deleteBackward',
    'Control KeyD': 'deleteForward',
    'Control KeyK': 'deleteToEndOfParagraph',
    'Control KeyT': 'transpose',
    'Meta KeyA': 'selectAll',
    'Meta KeyC': 'copy',
    'Meta KeyX': 'cut',
    'Meta KeyV': 'paste',
    'Alt,Meta,Shift KeyV': 'pasteAndMatchStyle',
    'Meta KeyZ': 'undo',
    'Meta,Shift KeyZ': 'redo',
  }),
);

/** On macOS the system turns these keys into Chromium's commands, and the protocol goes around the system. */
export const editingCommand = (platform: NodeJS.Platform, chord: Chord): string | undefined =>
  platform === 'darwin' ? MAC_COMMANDS.get(spell(chord)) : undefined;

/** Whether a text field uses the key up, so that no menu item gets it. */
export function isForEditing(platform: NodeJS.Platform, chord: Chord): boolean {
  const { modifiers, key } = chord;
  if (modifiers.every((name) => name === 'Shift')) return !/^(?:F\d|Escape)/.test(key.code);
  if (platform === 'darwin') return editingCommand(platform, chord) !== undefined;
  if (/^(?:Arrow|Home|End|Backspace|Delete)/.test(key.code)) return !modifiers.includes('Alt');
  return /^Key[ACVXYZ]$/.test(key.code);
}
