import { basename } from 'node:path';
import type { End, FileOp } from '../../core/fileCalls.js';
import type { Exchange } from '../networkTap/networkLog.js';

const MAX_ACTS = 100;

export interface FileAct {
  kind: 'file';
  op: FileOp;
  path: string;
  to?: string;
  error?: string;
  /** How many times it was done, and how many of those have not ended. */
  count: number;
  running: number;
}

export interface ProgramAct {
  kind: 'process';
  /** Asked when the reply is made. */
  read(): { words: string[]; code?: number | null; signal?: string | null; error?: string };
}

export type Act = FileAct | ProgramAct | { kind: 'http'; exchange: Exchange };

/** As `config.json.tmp-1a2b` and `.config.json.123` are for `config.json`. */
const isDraftOf = (draft: string, path: string): boolean =>
  basename(draft) !== basename(path) &&
  basename(draft)
    .replace(/^\./, '')
    .startsWith(`${basename(path)}.`);

/** What one request has done outside the app, in the order in which each thing began. */
export class Acts {
  readonly list: Act[] = [];
  omitted = 0;
  /** Rises with each thing that begins or ends. */
  changes = 0;
  /** The first request of its page that may or may not be its own. */
  firstSuspect?: Exchange;
  private readonly drafts = new Set<string>();

  /** Whether a file or a server is still to answer. What a fault holds back is meant to be seen pending. */
  get isUnfinished(): boolean {
    const isWaiting = ({ status, error, fault }: Exchange): boolean => !status && !error && !fault;
    return this.list.some((act) =>
      act.kind === 'file' ? act.running > 0 : act.kind === 'http' && isWaiting(act.exchange),
    );
  }

  add(act: Act): void {
    this.changes++;
    if (this.list.length < MAX_ACTS) this.list.push(act);
    else this.omitted++;
  }

  /**
   * The result is to be called when it ends, and again if it fails later. A step, such as a write to an open file,
   * belongs to any write of that file that is listed.
   */
  beginFile(op: FileOp, path: string, { to, isStep }: { to?: string; isStep?: boolean }): End {
    const last = this.lastOn(path);
    const isRepeat = last?.op === op && op === 'write' && !last.error;
    const act: FileAct = isRepeat ? last : { kind: 'file', op, path, to, count: 0, running: 0 };
    if (!isRepeat) this.add(act);
    if (!isRepeat || !isStep) act.count++;
    act.running++;
    let hasEnded = false;
    return (error) => {
      this.changes++;
      if (!hasEnded) act.running--;
      hasEnded = true;
      act.error ??= error;
      if (op === 'delete' && error === 'ENOENT' && this.drafts.has(path)) this.drop(act);
      if (to && !error && last?.op === 'write' && !last.error && isDraftOf(path, to)) this.endDraft(last, act, to);
    };
  }

  /** To write a draft and rename it is one atomic write. */
  private endDraft(write: FileAct, rename: FileAct, path: string): void {
    this.drafts.add(write.path);
    this.drop(rename);
    const earlier = this.lastOn(path);
    if (earlier?.op !== 'write' || earlier.error) return void Object.assign(write, { path, count: 1 });
    earlier.count++;
    this.drop(write);
  }

  private lastOn(path: string): FileAct | undefined {
    return this.list.findLast((act): act is FileAct => act.kind === 'file' && (act.path === path || act.to === path));
  }

  private drop(act: Act): void {
    const index = this.list.indexOf(act);
    if (index >= 0) this.list.splice(index, 1);
    else this.omitted--;
  }
}
