import { randomInt } from 'node:crypto';
import QuickLRU from 'quick-lru';
import { advice, mention } from '../../../shared/advice.js';
import { notFound, type Failure } from '../../../shared/failure.js';
import type { Page } from '../../core/pages/page.js';
import type { Dom, Handle } from './dom.js';

const MAX_REFS = 50_000;

interface Named {
  window: number;
  document: number;
  handle: Handle;
  /** The moment in its frame at which it was last shown. */
  seenAt: number | undefined;
}

const keyOf = ({ window, document, handle }: Named): string => `${window} ${document} ${handle.backendNodeId}`;

/** The short names that snapshots give to elements. None is ever used for a second element. */
class Refs {
  private readonly byElement = new Map<string, string>();
  private readonly named = new QuickLRU<string, Named>({
    maxSize: MAX_REFS,
    onEviction: (_ref, element) => this.byElement.delete(keyOf(element)),
  });
  /** Not 1, so that a ref from before a restart is most unlikely to exist. */
  private next = randomInt(100, 9000);

  of({ page, readAt }: Dom, handle: Handle): string {
    const element = { window: page.id, document: page.document, handle, seenAt: readAt.get(handle.frameId) };
    const ref = this.byElement.get(keyOf(element)) ?? `e${this.next++}`;
    this.byElement.set(keyOf(element), ref);
    // Deleted first, or its older entry would be evicted in its name.
    this.named.delete(ref);
    this.named.set(ref, element);
    return ref;
  }

  handleOf(ref: string, page: Page): Handle {
    const { window, document, handle } = this.find(ref);
    if (window !== page.id) throw staleRef(ref, `belongs to window ${window}, not ${page.id}`);
    if (document !== page.document) throw staleRef(ref, 'is from before the page reloaded or navigated');
    return handle;
  }

  find(ref: string): Named {
    const found = this.named.get(ref);
    if (!found) throw staleRef(ref, 'is not from a recent snapshot of this run of the app');
    return found;
  }
}

export const refs = new Refs();

export const staleRef = (ref: string, how: string): Failure =>
  notFound(
    'stale-ref',
    `The ref ${ref} ${how}.`,
    advice`Take a new snapshot with ${mention('GET /ui/snapshot')}, and use a ref from that.`,
  );
