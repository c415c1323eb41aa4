// This runs in pages too.

/** `type` is the DevTools protocol's, for a page's request. */
export interface Outgoing {
  method: string;
  url: string;
  type?: string;
}

/** The pieces that an address must have, in this order. */
export type Pattern = string[];

export function fitsAny(patterns: Pattern[], url: string): boolean {
  return patterns.some((pieces) => {
    let from = 0;
    for (const piece of pieces) {
      const index = url.indexOf(piece, from);
      if (index < 0) return false;
      from = index + piece.length;
    }
    return true;
  });
}
