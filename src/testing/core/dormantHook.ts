export type AnyFunction = (this: unknown, ...args: unknown[]) => unknown;

/** Runs in place of a function, and calls `original` if the call is to go on. */
export type Around<Label> = (label: Label, original: AnyFunction, self: unknown, args: unknown[]) => unknown;

/**
 * A hook on functions that an app may take out of their module as it loads, so that later would be too late. Each becomes
 * a proxy, which has its name, length and `promisify` form. While the hook sleeps no code of it runs, or shows in a stack.
 */
export class DormantHook<Label = void> {
  private readonly handler: ProxyHandler<AnyFunction> = {};
  private readonly labels = new WeakMap<AnyFunction, Label>();

  /** A method that this version lacks is passed over. An inherited one gets a copy that is not listed among the keys. */
  cover(holder: object, method: string, label: Label): void {
    const original = Reflect.get(holder, method) as AnyFunction;
    if (typeof original !== 'function') return;
    this.labels.set(original, label);
    const value = new Proxy(original, this.handler);
    if (Object.hasOwn(holder, method)) Reflect.set(holder, method, value);
    else Reflect.defineProperty(holder, method, { value, writable: true, configurable: true });
  }

  wake(around: Around<Label>): void {
    this.handler.apply = (original, self, args) => around(this.labels.get(original) as Label, original, self, args);
  }

  sleep(): void {
    this.handler.apply = undefined;
  }
}

/** For one object's method, from now on. */
export function wrapMethod(holder: object, method: string, around: Around<void>): void {
  const hook = new DormantHook();
  hook.cover(holder, method, undefined);
  hook.wake(around);
}
