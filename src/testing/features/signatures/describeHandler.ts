import { app } from 'electron';
import { z } from 'zod';
import { orUndefined } from '../../../shared/orUndefined.js';
import { pathOf } from '../../../shared/sourceMapFiles.js';
import { clip, unlessEmpty } from '../../../shared/values/json.js';
import type { Core } from '../../core/feature.js';
import type { CallSite } from '../../core/sourceMaps/callSite.js';
import type { SourcePlaces } from '../../core/sourceMaps/sourcePlaces.js';
import { inParserThread } from '../syntax/syntax.js';
import { maskCode } from './maskCode.js';
import { readHandler, type Handler } from './readHandler.js';
import { after, fieldsRead, signatureOf } from './signature.js';
import { writtenPlaceOf } from './writtenPlace.js';

const MAX_LISTENERS_READ = 5;
const MAX_DESCRIPTION_LENGTH = 200;
const SIGNATURE_LENGTHS = { listed: 300, whole: 2000 };
const MAX_READS_LISTED = 20;
const MAX_CODE_LINES = 12;
const MAX_CODE_LENGTH = 800;

export interface Registered {
  channel: string;
  /** Its handler, or its listeners. */
  functions: object[];
  site?: CallSite;
}

/** Not masked yet, since a secret may be learnt later. */
export interface HandlerFacts {
  handler: Handler;
  signature?: string;
  reads: string[];
  description?: string;
}

/** Of several listeners, the one that takes the most arguments speaks for the channel. */
export async function readFacts(places: SourcePlaces, registered: Registered): Promise<HandlerFacts | undefined> {
  const read = await Promise.all(
    registered.functions.slice(0, MAX_LISTENERS_READ).map((fn) => readHandler(places, fn)),
  );
  const [handler] = read.filter((each) => each !== undefined).sort((a, b) => b.parameters.length - a.parameters.length);
  if (!handler) return undefined;
  return {
    handler,
    signature: signatureOf(after(1, handler.parameters)),
    reads: fieldsRead(after(1, handler.parameters)),
    description: handler.summary ?? (await commentOnRegistration(places, registered)) ?? handler.delegatesSummary,
  };
}

async function commentOnRegistration(places: SourcePlaces, { channel, site }: Registered): Promise<string | undefined> {
  for (const frame of site ?? []) {
    const script = places.main.all().get(orUndefined(() => pathOf(frame.script, app.getAppPath())) ?? '');
    const place = writtenPlaceOf(script, frame);
    const comment = place && (await inParserThread('commentOnRegistration', place.file, place, channel));
    if (comment) return comment;
  }
  return undefined;
}

export function inBrief({ redactor }: Core, facts: HandlerFacts | undefined): Partial<Omit<HandlerFacts, 'handler'>> {
  const { signature, reads = [], description } = facts ?? {};
  return {
    signature: signature && clip(maskCode(redactor, signature), SIGNATURE_LENGTHS.listed),
    reads: unlessEmpty(reads.length > MAX_READS_LISTED ? [...reads.slice(0, MAX_READS_LISTED), '…'] : reads),
    description: description && clip(redactor.text(description), MAX_DESCRIPTION_LENGTH),
  };
}

export const handlerDetails = z.object({
  signature: z.string().optional(),
  // The app's own types that the signature names, each as it is declared, or else as `path:line`.
  types: z.record(z.string(), z.string()).optional(),
  definedAt: z.string().optional(),
  code: z.string().optional(),
});

export async function inFull({ redactor }: Core, facts: HandlerFacts): Promise<z.output<typeof handlerDetails>> {
  const { handler, signature } = facts;
  const named = after(1, handler.parameters).flatMap(({ typeNames }) => typeNames ?? []);
  const types = named.length > 0 ? await inParserThread('typesNamed', named) : [];
  const { text, lines } = handler.code;
  return {
    signature: signature && clip(maskCode(redactor, signature), SIGNATURE_LENGTHS.whole),
    types: unlessEmpty(Object.fromEntries(types.map(([name, declared]) => [name, maskCode(redactor, declared)]))),
    definedAt: handler.definedAt,
    code: firstLines(maskCode(redactor, text.slice(0, 5 * MAX_CODE_LENGTH)), lines ?? text.split('\n').length),
  };
}

function firstLines(text: string, total: number): string {
  const [first = '', ...others] = text.split(/\r?\n/).slice(0, MAX_CODE_LINES);
  const indents = others.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  // The closing line, which is the least indented, may be among those that are left out.
  const indent = Math.max(0, Math.min(...indents) - (total > MAX_CODE_LINES ? 2 : 0));
  const shown = clip([first, ...others.map((line) => line.slice(indent))].join('\n'), MAX_CODE_LENGTH);
  return total > MAX_CODE_LINES ? `${shown}\n…[${total - MAX_CODE_LINES} more lines]` : shown;
}
