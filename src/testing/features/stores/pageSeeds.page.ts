// Where a page's stores can be reached from: its Vue apps, its React components, its listeners and its globals.
import { isOwnListener } from '../../../shared/ownListener.js';
import { peek } from '../../../shared/values/peek.js';
import type { FoundStores } from './foundStores.js';
import { RANK, type Search } from './search.js';
import type { Seed } from './storeReader.js';

/** DevTools' `getEventListeners`. */
export type ListenersOf = (target: EventTarget) => Record<string, { listener: unknown }[]>;

/** The few fields of React's that are read here. They are the same in 17 and 19. */
interface Fiber {
  child: Fiber | null;
  sibling: Fiber | null;
  type: unknown;
  stateNode: { current?: Fiber } | null;
  memoizedProps: unknown;
  memoizedState: Hook | null;
}

interface Hook {
  next?: Hook | null;
  queue?: { getSnapshot?: unknown } | null;
  memoizedState?: unknown;
}

const MAX_ELEMENTS = 2000;
const MAX_FIBERS = 50_000;

export const pageSeed =
  (listenersOf: ListenersOf): Seed =>
  (search, found, isThorough) => {
    const targets: EventTarget[] = [window, document];
    const fibers: Fiber[] = [];
    // Level by level, and not below a framework's root, which knows all that is there.
    const elements: Element[] = [...document.children];
    for (const element of elements) {
      const vue = vueOf(element);
      const fiber = reactRootOf(element);
      if (vue) for (const key of ['$pinia', '$store']) search.lookAt(peek(vue, key));
      else if (fiber) fibers.push(fiber);
      else {
        targets.push(element);
        const inside = [...element.children, ...(element.shadowRoot?.children ?? [])];
        elements.push(...inside.slice(0, Math.max(0, MAX_ELEMENTS - elements.length)));
      }
    }
    const wholeDocument = reactRootOf(document);
    seedFromReact(wholeDocument ? [wholeDocument] : fibers, search, found);
    if (!isThorough) return;
    for (const name of Object.keys(window)) search.lookAt(peek(window, name), name, RANK.other);
    for (const target of targets) {
      for (const { listener } of Object.values(listenersOf(target)).flat())
        if (!isOwnListener(listener)) search.lookInto(listener, RANK.entryPoint);
    }
  };

/** What has Vue 3's global properties, or Vue 2's. */
const vueOf = (element: Element): unknown =>
  peek(peek(peek(peek(element, '__vue_app__'), '_context'), 'config'), 'globalProperties') ?? peek(element, '__vue__');

function reactRootOf(container: object): Fiber | undefined {
  const key = Object.keys(container).find((name) => name.startsWith('__reactContain'));
  return key ? (peek(container, key) as Fiber | null)?.stateNode?.current : undefined;
}

function seedFromReact(fibers: Fiber[], search: Search, found: FoundStores): void {
  const subscribers = new Map<object, { count: number; callables: unknown[] }>();
  const components: unknown[] = [];
  for (const { child, sibling, type, memoizedProps, memoizedState } of fibers) {
    if (fibers.length < MAX_FIBERS) fibers.push(...[child, sibling].filter((next) => next !== null));
    if (!type || typeof type === 'string') continue;
    // A provider's.
    for (const key of ['store', 'value']) search.lookAt(peek(memoizedProps, key));
    const component = typeof type === 'function' ? type : peek(type, 'render');
    if (!component) continue;
    components.push(component);
    for (let hook = memoizedState; peek(hook, 'next'); hook = hook?.next ?? null) {
      // `useSyncExternalStore` is followed by an effect that depends on `subscribe` alone.
      const getSnapshot = peek(peek(hook, 'queue'), 'getSnapshot');
      const subscribe = getSnapshot && peek(peek(hook?.next?.memoizedState, 'deps'), 0);
      if (typeof subscribe !== 'function') continue;
      const known = subscribers.get(subscribe) ?? { count: 0, callables: [component, getSnapshot] };
      subscribers.set(subscribe, { ...known, count: known.count + 1 });
    }
  }
  found.inUse = new WeakSet(subscribers.keys());
  for (const [subscribe, { callables }] of [...subscribers].sort(([, a], [, b]) => b.count - a.count)) {
    for (const callable of callables) search.lookInto(callable, RANK.usesStore, () => !found.hasOneWith(subscribe));
  }
  for (const component of components) search.lookInto(component, RANK.entryPoint);
}
