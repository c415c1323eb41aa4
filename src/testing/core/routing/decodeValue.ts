import { byCaller } from '../../../shared/advice.js';
import { invalid, overLimit, type Failure } from '../../../shared/failure.js';
import { TOO_DEEP } from '../../../shared/limits.js';
import { TagError } from '../../../shared/values/decode.js';
import { LimitError, type Json } from '../../../shared/values/json.js';
import { decodeInPlace } from '../../../shared/values/plain.js';

/** A value from a body, with its tags read. */
export function decodeValue(json: Json | undefined): unknown {
  try {
    return json === undefined ? undefined : decodeInPlace(json);
  } catch (error) {
    if (error instanceof LimitError) throw tooDeep();
    if (!(error instanceof TagError)) throw error;
    const { message, unknownTag } = error;
    const recovery =
      'Correct the tag. To send an object that has a $js key of its own, wrap it: {"$js":"Object","value":{…}}.';
    if (!unknownTag) throw invalid('bad-tag', message, recovery);
    // The client writes the tags for its caller.
    throw invalid(
      'bad-tag',
      byCaller(message, `A value holds what cannot be sent (${unknownTag}).`, message),
      byCaller(recovery, 'Send plain data: no function, symbol, cycle, promise or object such as a URL.', recovery),
    );
  }
}

export function tooDeep(): Failure {
  return overLimit(
    'too-deep',
    `The body is ${TOO_DEEP}.`,
    'Flatten the value, or send it as a string for the handler to parse.',
  );
}
