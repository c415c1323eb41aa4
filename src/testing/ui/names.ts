/** From strict to lenient. A part of a name never matches: "Save" must not find "Don't Save". */
const SPELLINGS: ((name: string) => string)[] = [
  (name) => name.normalize().replace(/\s+/g, ' ').trim(),
  (name) => name.normalize().replace(/\s+/g, ' ').trim().toLowerCase(),
  // "+ New note" and "Save…"
  (name) =>
    name
      .normalize()
      .replace(/[^\p{L}\p{N}\p{M}]+/gu, ' ')
      .trim()
      .toLowerCase() || name,
];

/** Those that have this name in the strictest spelling in which any has it. */
export function bestMatches<Named>(wanted: string, all: Named[], nameOf: (named: Named) => string): Named[] {
  for (const spell of SPELLINGS) {
    const spelt = spell(wanted);
    const matches = all.filter((named) => spell(nameOf(named)) === spelt);
    if (matches.length > 0) return matches;
  }
  return [];
}
