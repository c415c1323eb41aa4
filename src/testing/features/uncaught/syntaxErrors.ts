// The frames of a file that does not parse are those of its loader. Node names its place above the message instead.
import { orUndefined } from '../../../shared/orUndefined.js';

/** As `file:line`. Undefined for any other error. */
export const placeOfSyntaxError = (thrown: unknown): string | undefined =>
  thrown instanceof SyntaxError ? /^(?!SyntaxError)(.+:\d+)\n/.exec(String(thrown.stack))?.[1] : undefined;

/** For an ES module Node keeps the place hidden, and adds it to the stack only when the error leaves a `vm` script. */
export function revealPlace(thrown: unknown): void {
  if (
    thrown instanceof SyntaxError &&
    /^SyntaxError.*\n +at .*node:internal\/modules\/esm\//.test(String(thrown.stack))
  )
    orUndefined(() => void process.getBuiltinModule('node:vm').runInNewContext('throw thrown', { thrown }));
}
