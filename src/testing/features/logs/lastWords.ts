import type { WebContents } from 'electron';

const MAX_LINES = 1000;

/**
 * The DevTools session leaves a document before its `pagehide` and `unload` listeners run, but Electron still hears
 * what they log. The two are matched by line number, which is all that they have in common.
 */
export class LastWords {
  /** For each line number, how many more messages Electron has heard than the session. */
  private readonly surplus = new Map<number, number>();
  private whileLeaving?: { line: number; add: () => void }[];

  constructor(contents: WebContents) {
    contents.on('did-start-navigation', ({ isMainFrame, isSameDocument }) => {
      if (isMainFrame && !isSameDocument) this.whileLeaving = [];
    });
    contents.on('did-stop-loading', () => (this.whileLeaving = undefined));
    contents.on('did-navigate', () => this.settle());
  }

  heardBySession(line: number): void {
    this.count(line, -1);
  }

  /** `add` is called if the session never hears of it. */
  heardByElectron(line: number, add: () => void): void {
    this.count(line, 1);
    if (this.whileLeaving && this.whileLeaving.push({ line, add }) > MAX_LINES) this.whileLeaving.shift();
  }

  private count(line: number, change: number): number {
    const surplus = (this.surplus.get(line) ?? 0) + change;
    if (surplus === 0) this.surplus.delete(line);
    else this.surplus.set(line, surplus);
    return surplus;
  }

  private settle(): void {
    const missed = (this.whileLeaving ?? []).reverse().filter(({ line }) => this.count(line, -1) >= 0);
    this.whileLeaving = undefined;
    this.surplus.clear();
    for (const { add } of missed.reverse()) add();
  }
}
