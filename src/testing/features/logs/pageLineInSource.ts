import type { Protocol } from 'devtools-protocol';
import { MAX_MESSAGE_LENGTH } from '../../../shared/logBuffer.js';
import { ANONYMOUS } from '../../../shared/scriptNames.js';
import { formatPlace, framesIn, isHarnessCode, type StackFrame } from '../../../shared/stacks.js';
import { clip } from '../../../shared/values/json.js';
import type { Origin, SourcePlaces } from '../../core/sourceMaps/sourcePlaces.js';

const MAX_LOCATION_LENGTH = 200;

/** Its line and its column count from 0. */
export type V8Place = Partial<Pick<Protocol.Runtime.CallFrame, 'url' | 'lineNumber' | 'columnNumber'>>;

export interface PageLine {
  msg: string;
  fields: { at?: string };
}

/** What a page has logged, with its stacks and its place in the source. A promise while a dev server is asked for a map. */
export function inSource(
  places: SourcePlaces,
  origin: Origin,
  text: string,
  { url, lineNumber, columnNumber }: V8Place = {},
): PageLine | Promise<PageLine> {
  const [line, column] = [lineNumber, columnNumber].map((index) => (index === undefined ? undefined : index + 1));
  const top: StackFrame = { path: url || ANONYMOUS, line, column };
  // No more than this is kept.
  const [head, tail] = [text.slice(0, 2 * MAX_MESSAGE_LENGTH), text.slice(2 * MAX_MESSAGE_LENGTH)];
  const map = (): PageLine => {
    const place = places.locate(top, origin);
    const isKnown = place.path !== ANONYMOUS && !isHarnessCode(place.path);
    const at = formatPlace({ ...place, path: clip(place.path, MAX_LOCATION_LENGTH), column: undefined });
    return { msg: places.inText(head, origin) + tail, fields: isKnown ? { at } : {} };
  };
  return places.prepare([top, ...framesIn(head)], origin)?.then(map) ?? map();
}
