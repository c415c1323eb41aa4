/** A text or a line break, and the block whose lines it is set in. */
export interface Piece {
  text: string;
  block: unknown;
}

/** An editor's text as its writer sees it. Chromium's own would count each empty line twice. */
export function editorText(pieces: Piece[]): string {
  const blocks: Piece[] = [];
  for (const { text, block } of pieces) {
    const last = blocks.at(-1);
    if (last && last.block === block) last.text += text;
    else blocks.push({ text, block });
  }
  return blocks.map(({ text }) => text.replace(/\n$/, '')).join('\n');
}
