// The stacks and places of a reply, in the original source.
import type { Reply } from '../../../shared/failure.js';
import { framesIn, parsePlace } from '../../../shared/stacks.js';
import type { Core } from '../feature.js';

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
  const origin = places.originIn(pages.lookUp(window));
  await Promise.all([
    ...Array.from(found.errors, async (error) => {
      const stack = error.stack as string;
      await places.prepare(framesIn(stack), origin);
      error.stack = places.inText(stack, origin);
    }),
    ...Array.from(found.uncaught, async (note) => {
      const frame = parsePlace(note.at as string);
      if (frame) await places.prepare([frame], origin);
      note.at = places.lineOf(note.at as string, origin);
    }),
  ]);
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
