import { mergeArguments, typesOf, writeArguments, type Type } from './valueTypes.js';

const MAX_TEXT_LENGTH = 1500;
/** After this many calls that showed nothing new, a burst is only sampled. */
const SETTLED_AFTER = 30;
const SAMPLE_EVERY_MS = 20;
/** Listing the keys of a large dictionary takes a share of the call's time, so those calls are sampled from the start. */
const COSTLY_KEYS = 1000;
const PAUSE_A_KEY_MS = 0.01;

/** The types of the arguments that one channel was seen to carry. */
export class ObservedArgs {
  private known?: Type[];
  private isFull = false;
  private unchanged = 0;
  private pausedUntil = 0;
  private lastKinds: string[] = [];

  get text(): string | null {
    return this.known ? writeArguments(this.known) : null;
  }

  /** Reads the arguments now, before a handler can change them, unless this call is not in the sample. */
  read(args: unknown[], time: number): Type[] | undefined {
    if (this.isFull || (time < this.pausedUntil && this.looksLikeLast(args))) return undefined;
    const { types, keysListed } = typesOf(args);
    const settledPause = this.unchanged < SETTLED_AFTER ? 0 : SAMPLE_EVERY_MS;
    this.pausedUntil = time + settledPause + (keysListed > COSTLY_KEYS ? keysListed * PAUSE_A_KEY_MS : 0);
    this.lastKinds = args.map((arg) => typeof arg);
    return types;
  }

  add(types: Type[] | undefined): void {
    if (!types) return;
    const merged = this.known ? mergeArguments(this.known, types) : types;
    if (merged === this.known) return void this.unchanged++;
    this.unchanged = 0;
    this.isFull = writeArguments(merged).length > MAX_TEXT_LENGTH;
    this.known = merged;
  }

  private looksLikeLast(args: unknown[]): boolean {
    return args.length === this.lastKinds.length && args.every((arg, index) => typeof arg === this.lastKinds[index]);
  }
}
