// The stacks and places of a reply, in the original source.
import type { Reply } from '../../../shared/failure.js';
import { ANONYMOUS, SANDBOXED_PRELOAD } from '../../../shared/scriptNames.js';
import { formatPlace, framesIn, parsePlace } from '../../../shared/stacks.js';
import type { Core } from '../feature.js';
import type { Origin, SourcePlaces } from './sourcePlaces.js';

type Fields = Record<string, unknown>;

interface Found {
  errors: Set<Fields>;
  /** The entries of `meta.errors`. */
  uncaught: Set<Fields>;
}

/** Changes the reply in place: it holds copies of the app's errors. */
export async function mapStacksIn(reply: Reply, { pages, places }: Core): Promise<void> {
  // What the page has just logged should be there for the caller's next request.
  await places.prepared();
  const found: Found = { errors: new Set(), uncaught: new Set() };
  collect(reply, found);
  if (found.errors.size + found.uncaught.size === 0) return;
  const window = reply.meta?.window as number | undefined;
  const origin = places.originIn(window === undefined ? pages.default() : pages.get(window));
  await Promise.all([
    ...Array.from(found.errors, async (error) => {
      const stack = error.stack as string;
      await places.prepare(framesIn(stack), origin);
      error.stack = places.inText(stack, origin);
    }),
    ...Array.from(found.uncaught, async (note) => {
      note.at = await sourceLineOf(note.at as string, places, origin);
    }),
  ]);
}

/** From the `at` of an uncaught error, which has a column, to `path:line` in the source. */
async function sourceLineOf(at: string, places: SourcePlaces, origin: Origin): Promise<string> {
  const frame = parsePlace(at);
  if (!frame) return at;
  await places.prepare([frame], origin);
  const place =
    frame.path === SANDBOXED_PRELOAD
      ? places.locate({ ...frame, path: ANONYMOUS }, { ...origin, world: 'preload' })
      : places.inStack(frame, origin);
  return formatPlace({ ...place, column: undefined });
}

function collect(value: unknown, found: Found): void {
  if (typeof value !== 'object' || value === null) return;
  if (Array.isArray(value)) {
    for (const item of value) collect(item, found);
    return;
  }
  const fields = value as Fields;
  if (fields.$js === 'Error' && typeof fields.stack === 'string') found.errors.add(fields);
  // That of the reply, or of an envelope in it, such as a batch's.
  if (fields.meta && typeof fields.ok === 'boolean') {
    const { error, errors } = fields.meta as { error?: Fields; errors?: Fields[] };
    if (typeof error?.stack === 'string') found.errors.add(error);
    if (Array.isArray(errors)) for (const note of errors) if (typeof note?.at === 'string') found.uncaught.add(note);
  }
  for (const key in fields) collect(fields[key], found);
}
