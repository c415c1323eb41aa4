import { z } from 'zod';
import { ok } from '../../ipc/envelope.js';
import { DIALOG_METHODS, EXAMPLE_ANSWERS, type DialogMethod } from '../causes/dialogMethods.js';
import { QUEUE_MS } from '../causes/dialogs.js';
import { requireFeatures, type Feature } from '../degradation.js';
import { Failure, invalid } from '../failure.js';
import { decodeValue } from '../http/jsonBody.js';
import { encode } from '../values/encode.js';
import { anyJson, choice } from './inputs.js';
import { defineOperation } from './operation.js';
import { outputs } from './outputs.js';

const MAX_QUEUED = 100;

const FEATURE_OF_METHOD: Partial<Record<DialogMethod, Feature>> = {
  alert: 'page-dialogs',
  confirm: 'page-dialogs',
  popup: 'popups',
};

const button = z.int().min(0);

/** What each method returns, with the fields that go without saying filled in. */
const ANSWERS: Record<DialogMethod, z.ZodType> = {
  showOpenDialog: z.union([
    z.looseObject({ canceled: z.boolean().default(false), filePaths: z.array(z.string()) }),
    z.strictObject({ canceled: z.literal(true) }).transform(() => ({ canceled: true, filePaths: [] })),
  ]),
  showOpenDialogSync: z
    .array(z.string())
    .nullish()
    .transform((paths) => paths ?? undefined),
  showSaveDialog: z.union([
    z.looseObject({ canceled: z.boolean().default(false), filePath: z.string() }),
    z.strictObject({ canceled: z.literal(true) }).transform(() => ({ canceled: true, filePath: '' })),
  ]),
  showSaveDialogSync: z.string(),
  showMessageBox: z.looseObject({ response: button, checkboxChecked: z.boolean().default(false) }),
  showMessageBoxSync: button,
  showErrorBox: z.unknown().transform(() => undefined),
  alert: z.unknown().transform(() => undefined),
  confirm: z.boolean(),
  popup: z.union([z.array(z.string()).min(1), z.string().transform((label) => [label])]),
};

const list = defineOperation({
  name: 'dialogs',
  method: 'GET',
  path: '/dev/dialogs',
  summary: 'List the queued answers, and the dialogs that the harness has answered lately.',
  details:
    '`data: { queued: [{ method, answer, expiresInMs }], recent }`. `recent` has the last 20, as in `meta.dialogs`.',
  input: z.object({}),
  output: outputs.dialogs,
  handle: (_input, { harness: { dialogs } }) => ok({ queued: encode(dialogs.waiting()), recent: dialogs.recent }),
});

const queue = defineOperation({
  name: 'queueDialog',
  method: 'POST',
  path: '/dev/dialogs',
  summary: 'Queue the answer to a native dialog that your next call will open.',
  details: `It serves one dialog of that method, within ${QUEUE_MS / 1000} s. Answers as \`GET\` would. See [Dialogs](debugging.md#dialogs).`,
  input: z.object({
    method: choice(DIALOG_METHODS).describe("Of Electron's `dialog` or of the page, or a menu's `popup`."),
    answer: anyJson().describe('What that method returns.'),
  }),
  output: outputs.dialogs,
  example: { body: { method: 'showOpenDialog', answer: EXAMPLE_ANSWERS.showOpenDialog } },
  handle({ method, answer }, context) {
    const { dialogs } = context.harness;
    requireFeatures(FEATURE_OF_METHOD[method] ?? 'dialogs');
    const parsed = ANSWERS[method].safeParse(decodeValue(answer));
    if (!parsed.success || (answer === undefined && method in EXAMPLE_ANSWERS)) {
      throw invalid(
        'bad-option',
        `"answer" is not what ${method} returns.`,
        `Send it as in ${JSON.stringify({ method, answer: EXAMPLE_ANSWERS[method] })}.`,
      );
    }
    if (dialogs.waiting().length >= MAX_QUEUED) {
      throw new Failure({
        code: 'LIMIT_EXCEEDED',
        reason: 'too-many',
        detail: `${MAX_QUEUED} answers are queued already.`,
        recovery: 'Clear them with DELETE /dev/dialogs.',
      });
    }
    dialogs.queue(method, parsed.data);
    return list.handle({}, context);
  },
});

const clear = defineOperation({
  name: 'clearDialogs',
  method: 'DELETE',
  path: '/dev/dialogs',
  summary: 'Clear the queued answers and the recent dialogs.',
  details: 'Answers as `GET` would.',
  input: z.object({}),
  output: outputs.dialogs,
  handle(input, context) {
    context.harness.dialogs.clear();
    return list.handle(input, context);
  },
});

export const dialogOperations = [queue, list, clear];
