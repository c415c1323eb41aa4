const spaced = (name: string): string => name.normalize().replace(/\s+/g, ' ').trim();
const lowered = (name: string): string => spaced(name).toLowerCase();
const unpunctuated = (name: string): string => lowered(name).replace(/ ?(?:…|\.{3}|:|\*)$/, '') || name;
/** As in "+ New note" and "Next →". A sign that touches a word, as in "-1" or "C++", is part of it. */
const undecorated = (name: string): string =>
  unpunctuated(name).replace(/^[^\p{L}\p{N}]+ | [^\p{L}\p{N}]+$/gu, '') || name;

/**
 * From strict to lenient: how to spell what is wanted, and what is there. "Save" must not find "Don't Save", nor
 * "Zoom -" find "Zoom +".
 */
const SPELLINGS = [
  [spaced, spaced],
  [lowered, lowered],
  [unpunctuated, unpunctuated],
  [unpunctuated, undecorated],
] as const;

/** Those that have this name in the strictest spelling in which any has it. */
export function bestMatches<Named>(wanted: string, all: Named[], nameOf: (named: Named) => string): Named[] {
  for (const [spellWanted, spell] of SPELLINGS) {
    const spelt = spellWanted(wanted);
    const matches = all.filter((named) => spell(nameOf(named)) === spelt);
    if (matches.length > 0) return matches;
  }
  return [];
}
