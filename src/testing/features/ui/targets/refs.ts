import { randomInt } from 'node:crypto';
import QuickLRU from 'quick-lru';
import { advice, mention } from '../../../../shared/advice.js';
import { notFound, type Failure } from '../../../../shared/failure.js';
import { Handle } from '../scene/frame.js';
import type { Scene } from '../scene/scene.js';

const MAX_REFS = 50_000;

interface Named {
  window: number;
  document: number;
  frameId: string;
  element: number;
  /** The moment in its frame at which it was last shown. */
  seenAt: number | undefined;
  /** The scene that it was last shown in. */
  scene: { window: number; isWhole: boolean };
}

/** The short names that snapshots give to elements. None is ever used for a second element. */
class Refs {
  private readonly byElement = new Map<number, string>();
  private readonly named = new QuickLRU<string, Named>({
    maxSize: MAX_REFS,
    onEviction: (_ref, { element }) => this.byElement.delete(element),
  });
  /** Not 1, so that a ref from before a restart is most unlikely to exist. */
  private next = randomInt(100, 9000);

  of({ main, isWhole }: Scene, { frame, id }: Handle): string {
    const ref = this.byElement.get(id) ?? `e${this.next++}`;
    this.byElement.set(id, ref);
    // Deleted first, or its older entry would be evicted in its name.
    this.named.delete(ref);
    this.named.set(ref, {
      window: frame.page.id,
      document: frame.page.document,
      frameId: frame.id,
      element: id,
      seenAt: frame.readAt,
      scene: { window: main.page.id, isWhole },
    });
    return ref;
  }

  async handleOf(ref: string, { frames, main }: Scene): Promise<Handle> {
    const { window, document, frameId, element, scene } = this.find(ref);
    const page = frames.find((frame) => frame.page.id === window)?.page;
    if (!page && scene.window === main.page.id)
      throw staleRef(ref, `belongs to view ${window}, which is now covered, hidden, closed or not answering`);
    if (!page) throw staleRef(ref, `belongs to window ${window}, not ${main.page.id}`);
    if (document !== page.document) throw staleRef(ref, 'is from before the page reloaded or navigated');
    const frame = frames.find(({ id }) => id === frameId);
    const isLive = frame ? await frame.call('isLive', element) : false;
    if (frame && isLive) return new Handle(frame, element);
    if (isLive === undefined)
      throw staleRef(ref, "is from before its frame reloaded, or the page's debugger was detached");
    throw staleRef(ref, 'means an element that is no longer in the page');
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
