// What a console call writes. To format it again could run the app's own `toString` or `inspect` a second time.

type Hear = (text: string | undefined) => void;

/** More than one if such a method logs, too. */
const waiting: Hear[] = [];
let restorers: (() => void)[] = [];

export const isAwaitingPrint = (): boolean => waiting.length > 0;

/** Hears what the console call that is under way writes, or undefined if it writes elsewhere or throws. */
export function onPrinted(hear: Hear): void {
  if (waiting.push(hear) > 1) return;
  restorers = [process.stdout, process.stderr].map(tap);
  queueMicrotask(() => {
    while (isAwaitingPrint()) finish(undefined);
  });
}

function finish(text: string | undefined): void {
  const hear = waiting.pop();
  if (!isAwaitingPrint()) for (const restore of restorers.splice(0)) restore();
  hear?.(text);
}

function tap(stream: NodeJS.WriteStream): () => void {
  const own = Object.getOwnPropertyDescriptor(stream, 'write');
  const { write } = stream;
  stream.write = (...args: unknown[]) => {
    finish(String(args[0]).replace(/\n$/, ''));
    return Reflect.apply(write, stream, args) as boolean;
  };
  return () => (own ? Object.defineProperty(stream, 'write', own) : Reflect.deleteProperty(stream, 'write'));
}
