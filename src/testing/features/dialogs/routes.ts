import type { MessageBoxReturnValue } from 'electron';
import { z } from 'zod';
import { messageOf, ok } from '../../../ipc/envelope.js';
import { advice, mention } from '../../../shared/advice.js';
import { badOption, overLimit } from '../../../shared/failure.js';
import { encode } from '../../../shared/values/encode.js';
import { requireHooks, type Hook } from '../../core/degradation.js';
import { decodeValue } from '../../core/routing/decodeValue.js';
import { anyJson, choice, integer } from '../../core/routing/inputs.js';
import { defineRoute, featureRoutes } from '../../core/routing/route.js';
import { DIALOG_METHODS, EXAMPLE_ANSWERS, fitting, NATIVE_DIALOGS, PAGE_DIALOGS, POPUPS } from './dialogMethods.js';
import type { DialogMethod } from './dialogMethods.js';
import { QUEUE_MS } from './dialogs.js';
import type { OpenDialog } from './openDialogs.js';
import { dialogsFeature } from './setup.js';

const MAX_QUEUED = 100;

const HOOK_OF_METHOD: Partial<Record<DialogMethod, Hook>> = {
  alert: PAGE_DIALOGS,
  confirm: PAGE_DIALOGS,
  popup: POPUPS,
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

/** Electron shows a page's dialog as a message box with OK first. */
function asBoxResult({ method, options }: OpenDialog, answer: unknown): MessageBoxReturnValue {
  if (method !== 'showMessageBox') return { response: Number(answer === false), checkboxChecked: false };
  try {
    return fitting(method, answer, options) as MessageBoxReturnValue;
  } catch (error) {
    throw badOption(messageOf(error), 'Give the index of one of them.');
  }
}

const notes = z.record(z.string(), z.unknown()).array();
const queued = z.object({ method: z.string(), answer: z.unknown(), expiresInMs: z.number() }).array();
const output = z.object({ open: notes, queued, recent: notes });

const list = defineRoute('GET /dev/dialogs', {
  name: 'dialogs',
  summary: 'List the open dialogs, the queued answers, and the dialogs that the harness has answered lately.',
  details:
    'An open one is `{ id, method, message?, buttons?, canAnswer }`. `recent` has the last 20, as in `meta.dialogs`.',
  output,
  handle(_input, { get }) {
    const dialogs = get(dialogsFeature);
    const waiting = dialogs.waiting().map((entry) => ({ ...entry, answer: encode(entry.answer) }));
    return ok({ open: dialogs.open.list(), queued: waiting, recent: dialogs.recent });
  },
});

const queue = defineRoute('POST /dev/dialogs', {
  name: 'queueDialog',
  summary: 'Queue the answer to a dialog that your next call will open, or answer an open one.',
  gist: 'Answer a native dialog',
  details: `A queued answer serves one dialog of that method, within ${QUEUE_MS / 1000} s. Answers as \`GET\` would. See [Dialogs](dialogs.md).`,
  input: z.object({
    method: choice(DIALOG_METHODS).optional().describe("Of Electron's `dialog` or of the page, or a menu's `popup`."),
    id: integer(1).optional().describe('Of an open dialog, in place of `method`.'),
    answer: anyJson().describe('What that method returns.'),
  }),
  output,
  example: { body: { method: 'showOpenDialog', answer: EXAMPLE_ANSWERS.showOpenDialog } },
  handle({ id, answer, ...input }, context) {
    const dialogs = context.get(dialogsFeature);
    const open = id === undefined ? undefined : dialogs.open.find(id);
    const method = open?.method ?? input.method;
    if (!method)
      throw badOption(
        'Neither "method" nor "id" was given.',
        'Send {"method":"confirm","answer":true}, or the id of an open dialog in its place.',
      );
    requireHooks(HOOK_OF_METHOD[method] ?? NATIVE_DIALOGS);
    const parsed = ANSWERS[method].safeParse(decodeValue(answer));
    if (!parsed.success || (answer === undefined && method in EXAMPLE_ANSWERS)) {
      throw badOption(
        `"answer" is not what ${method} returns.`,
        `Send it as in ${JSON.stringify({ ...(open ? { id } : { method }), answer: EXAMPLE_ANSWERS[method] })}.`,
      );
    }
    if (open) {
      open.close(asBoxResult(open, parsed.data));
      return list.handle({}, context);
    }
    if (dialogs.waiting().length >= MAX_QUEUED) {
      throw overLimit(
        'too-many',
        `${MAX_QUEUED} answers are queued already.`,
        advice`Clear them with ${mention('DELETE /dev/dialogs')}.`,
      );
    }
    dialogs.queue(method, parsed.data);
    return list.handle({}, context);
  },
});

const clear = defineRoute('DELETE /dev/dialogs', {
  name: 'clearDialogs',
  summary: 'Clear the queued answers and the recent dialogs.',
  details: 'Answers as `GET` would.',
  output,
  handle(input, context) {
    context.get(dialogsFeature).clear();
    return list.handle(input, context);
  },
});

export const dialogsRoutes = featureRoutes(dialogsFeature, [queue, list, clear]);
