import { expect, it } from 'vitest';
import { chordTyping, parseChord } from '../../src/testing/features/ui/input/keys.ts';

const spelt = ({ modifiers, key }) => [...modifiers, key.key, key.code].join(' ');

it.each([
  ['Control+K', 'Control k KeyK'],
  ['ctrl+shift+p', 'Control Shift P KeyP'],
  ['K', 'Shift K KeyK'],
  ['Control++', 'Control Shift + Equal'],
  ['Control+Plus', 'Control Shift + Equal'],
  ['+', 'Shift + Equal'],
  [' ', '  Space'],
  ['SPACE', '  Space'],
  [' esc\r\n', 'Escape Escape'],
  ['Alt+KeyA', 'Alt a KeyA'],
  ['Shift', 'Shift ShiftLeft'],
  ['f12', 'F12 F12'],
  ['é', 'é '],
])('reads %j', (chord, expected) => expect(spelt(parseChord(chord))).toBe(expected));

it.each(['', 'Control+', 'hello', 'a+b', 'constructor'])('refuses %j', (chord) => {
  expect(() => parseChord(chord)).toThrow(/no key|not a modifier/);
});

it('types each printable character as itself', () => {
  const characters = [...Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index)), '語', '😀'];
  expect(characters.map((character) => chordTyping(character).key.text)).toEqual(characters);
});
