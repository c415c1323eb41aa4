/** Joins the pieces of a stream's text into lines. */
export class WholeLines {
  /** The line that has no end yet. */
  unfinished = '';

  /** A line that grows longer than `maxLength` counts as ended. */
  constructor(private readonly maxLength: number) {}

  /** The text of the lines that this piece ends. */
  take(piece: string): string {
    const text = this.unfinished + piece;
    const lastEnd = piece.lastIndexOf('\n');
    const end = lastEnd >= 0 ? this.unfinished.length + lastEnd + 1 : text.length > this.maxLength ? text.length : 0;
    this.unfinished = text.slice(end);
    return text.slice(0, end);
  }
}
