// Follows a registered function through its wrappers to the one that the app's author wrote for the channel.
import QuickLRU from 'quick-lru';
import { registry } from '../../../main/registry.js';
import type { SourcePlaces } from '../../core/sourceMaps/sourcePlaces.js';
import type { Forward, Shape } from '../syntax/functionShape.js';
import type { Parameter } from '../syntax/parameters.js';
import { inParserThread } from '../syntax/syntax.js';
import type { WrittenFunction } from '../syntax/writtenFunction.js';
import { calleeOf } from './callees.js';
import { internalsSoon, type Internals } from './functionInternals.js';
import { after, merge, UNNAMED } from './signature.js';
import { writtenPlaceOfFunction, type WrittenPlace } from './writtenPlace.js';

const MAX_FUNCTIONS_READ = 24;
const MAX_TEXT_REMEMBERED = 20_000;

export interface Handler {
  fn: object;
  /** Of the function that was asked about, so with the event if that is what Electron calls. */
  parameters: Parameter[];
  /** It is no dependency's. */
  isOwn: boolean;
  /** Its text: as it was written or, without that, as it runs. */
  code: { text: string; lines?: number };
  definedAt?: string;
  /** From its own comment. */
  summary?: string;
  /** From the comment of the one function to which it leaves all of its work. */
  delegatesSummary?: string;
}

const shapes = new QuickLRU<string, Promise<Shape | undefined>>({ maxSize: 500 });

/** Many channels share the text of one wrapper. */
export function shapeOf(text: string): Promise<Shape | undefined> {
  const shape = shapes.get(text) ?? inParserThread('shapeOf', text);
  if (text.length <= MAX_TEXT_REMEMBERED) shapes.set(text, shape);
  shape.catch(() => shapes.delete(text));
  return shape;
}

/** Undefined for native code. */
export const readHandler = (places: SourcePlaces, fn: object): Promise<Handler | undefined> =>
  new HandlerReader(places).read(fn, undefined, true);

interface Followed {
  forward: Forward;
  inner: Omit<Handler, 'fn' | 'code'> & Partial<Handler>;
  isGiven: boolean;
}

/** One function, as it runs and as it was written. */
interface Reading {
  shape: Shape;
  internals: Internals;
  self: unknown;
  place?: WrittenPlace;
  isGeneric: boolean;
}

class HandlerReader {
  private left = MAX_FUNCTIONS_READ;

  constructor(private readonly places: SourcePlaces) {}

  /** A function that a handler merely calls is read, but what that one calls is followed only if it is a wrapper. */
  async read(fn: object, self: unknown, mayBeHandler: boolean): Promise<Handler | undefined> {
    if (this.left-- <= 0) return undefined;
    const original = registry.originals.get(fn);
    if (original) return this.read(original, self, mayBeHandler);
    const internals = await internalsSoon(fn);
    const { target, boundThis = self, boundArgs = [], location } = internals;
    if (typeof target === 'function') {
      const inner = await this.read(target, boundThis, mayBeHandler);
      return inner && { ...inner, parameters: after(boundArgs.length, inner.parameters) };
    }

    const text = Function.prototype.toString.call(fn);
    const shape = location && (await shapeOf(text));
    if (!shape) return undefined;
    const place = writtenPlaceOfFunction(this.places.main.withId(location.scriptId), location, shape);
    const written = place && (await inParserThread('readFunction', { ...place, parameters: shape.parameters }));
    const own: Handler = {
      fn,
      parameters: declaredParameters(shape, written),
      isOwn: place !== undefined,
      code: written?.text ? { text: written.text, lines: written.lines } : { text },
      definedAt: place && `${place.file.path}:${written?.line ?? place.line}`,
      summary: written?.summary,
    };
    const isGeneric = written?.isGeneric ?? written === undefined;
    // A compiler's stand-in for an async function passes on `arguments`, where the source has named them.
    const takesAny = own.parameters.at(-1)?.isRest === true;
    const forwards = shape.forwards.filter(({ restFrom, passed, role }) =>
      restFrom === undefined
        ? (role === 'sole' && (mayBeHandler || isGeneric)) || (isGeneric && passed.some((index) => index !== undefined))
        : takesAny,
    );
    const followed = await this.follow(forwards, { shape, internals, self, place, isGeneric });
    return followed ? joined(own, followed, isGeneric) : own;
  }

  /** The one call that does the function's work. With two that could, it is better to name none. */
  private async follow(forwards: Forward[], reading: Reading): Promise<Followed | undefined> {
    const { internals, self, isGeneric } = reading;
    const found: Followed[] = [];
    for (const forward of forwards) {
      const callee = calleeOf(forward, internals.scopes, self);
      const isGiven = callee?.isGiven === true;
      const isLikely = forward.restFrom === undefined ? forward.role === 'sole' : forward.role !== undefined;
      if (!isLikely && !(isGiven && isGeneric)) continue;
      const inner = callee
        ? await this.read(callee.fn, callee.receiver, isGiven && isGeneric)
        : await readMethod(forward, reading);
      if (inner?.isOwn) found.push({ forward, inner, isGiven });
    }
    const rankOf = ({ forward, isGiven }: Followed): number =>
      4 * Number(isGiven && isGeneric) +
      2 * Number(forward.role !== undefined) +
      Number(forward.restFrom !== undefined);
    const [best, ...others] = found.sort((a, b) => rankOf(b) - rankOf(a));
    const isRival = (other: Followed): boolean =>
      rankOf(other) === rankOf(best as Followed) &&
      (other.inner.fn !== best?.inner.fn || routeOf(other.forward) !== routeOf((best as Followed).forward));
    return others.some(isRival) ? undefined : best;
  }
}

const routeOf = ({ passed, restFrom }: Forward): string => `${passed.join()} ${restFrom}`;

function declaredParameters(shape: Shape, written: WrittenFunction | undefined): Parameter[] {
  const declared = written?.parameters ?? shape.parameters;
  const readsMore = shape.usesArguments && (written?.text === undefined || /\barguments\b/.test(written.text));
  return readsMore && !declared.at(-1)?.isRest ? [...declared, UNNAMED] : declared;
}

/** V8 does not show an arrow function's `this`, so the method is looked for in the class around it. */
async function readMethod(
  { root, steps: [step, next] }: Forward,
  { place, shape, self }: Reading,
): Promise<Followed['inner'] | undefined> {
  if (root !== 'this' || self !== undefined || !place || !step || !('key' in step) || next) return undefined;
  const method = await inParserThread('readFunction', { ...place, parameters: shape.parameters, method: step.key });
  return method?.parameters && { parameters: method.parameters, summary: method.summary, isOwn: true };
}

function joined(own: Handler, { forward, inner, isGiven }: Followed, isGeneric: boolean): Handler {
  const isWrapper = isGeneric && isGiven;
  const parameters = merge(own.parameters, forward, inner.parameters, isWrapper);
  if (isWrapper) return { ...own, ...inner, parameters };
  const isDelegate = !isGeneric && forward.role === 'sole';
  return { ...own, parameters, delegatesSummary: isDelegate ? (inner.summary ?? inner.delegatesSummary) : undefined };
}
