import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { IpcMainInvokeEvent } from 'electron';
import type { ChannelMetadata } from '../ipc/channelMetadata.js';
import { fail, type Fail } from '../ipc/envelope.js';
import type { Channel } from '../ipc/register.js';
import { instrumentedHandleEnvelope } from './handlers.js';
import { registeringAs, registry } from './registry.js';

export interface HandlerDefinition<Input> extends ChannelMetadata {
  channel: Channel<'invoke'>;
  /** The schema of the one argument: zod, or any other Standard Schema. */
  input?: StandardSchemaV1<unknown, Input>;
  handler: (event: IpcMainInvokeEvent, input: Input) => unknown;
}

const MAX_ISSUES_SHOWN = 10;

/**
 * Registers an invoke handler together with its description and the schema of its input.
 * Returns a function that removes the handler.
 *
 * @example
 * defineHandler({
 *   channel: 'notes:add',
 *   description: 'Add a note.',
 *   input: z.object({ text: z.string() }),
 *   handler: (event, { text }) => notes.add(text),
 * });
 */
export function defineHandler<Input = unknown>(definition: HandlerDefinition<Input>): () => void {
  const { channel, handler, ...description } = definition;
  const { input } = description;

  const checked = async (event: IpcMainInvokeEvent, value: Input, ...rest: unknown[]): Promise<unknown> => {
    if (rest.some((extra) => extra !== undefined)) {
      return fail('VALIDATION', `"${channel}" takes one argument, but got ${rest.length + 1}.`, {
        recovery: 'Send a single argument that holds every field.',
      });
    }
    if (!input) return handler(event, value);
    const result = await validate(input, value);
    return result.issues ? mismatch(result.issues) : handler(event, result.value);
  };
  registry.originals.set(checked, handler);
  const remove = registeringAs(defineHandler, () => instrumentedHandleEnvelope(channel, checked));
  registry.definitions.set(channel, description);
  return remove;
}

/** For an object schema, no argument means no fields: optional ones pass, and required ones are named. */
async function validate<Input>(
  schema: StandardSchemaV1<unknown, Input>,
  value: unknown,
): Promise<StandardSchemaV1.Result<Input>> {
  const result = await schema['~standard'].validate(value);
  if (!result.issues || value !== undefined) return result;
  const asEmpty = await schema['~standard'].validate({});
  return !asEmpty.issues || asEmpty.issues.some((issue) => issue.path?.length) ? asEmpty : result;
}

function mismatch(found: readonly StandardSchemaV1.Issue[]): Fail {
  const issues = found.slice(0, MAX_ISSUES_SHOWN).map(({ path = [], message }) => ({
    path: path.map((step) => String(typeof step === 'object' ? step.key : step)).join('.'),
    message,
  }));
  const lines = issues.map(({ path, message }) => `${path || 'input'}: ${message}`);
  if (found.length > issues.length) lines.push(`and ${found.length - issues.length} more`);
  return fail('VALIDATION', lines.join('; '), {
    recovery: 'Correct the named fields and call again.',
    data: { issues },
  });
}
