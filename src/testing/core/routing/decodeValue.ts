import { Failure, invalid } from '../../../shared/failure.js';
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
    throw invalid(
      'bad-tag',
      error.message,
      'Correct the tag. To send an object that has a $js key of its own, wrap it: {"$js":"Object","value":{…}}.',
    );
  }
}

export function tooDeep(): Failure {
  return new Failure({
    code: 'LIMIT_EXCEEDED',
    reason: 'too-deep',
    detail: `The body is ${TOO_DEEP}.`,
    recovery: 'Flatten the value, or send it as a string for the handler to parse.',
  });
}
