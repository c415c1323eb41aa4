import type { MessageBoxReturnValue } from 'electron';
import { advice, mention, type Words } from '../../../shared/advice.js';
import { conflict, notFound, type Failure } from '../../../shared/failure.js';
import type { DialogMethod, DialogNote, Options } from './dialogMethods.js';

export interface OpenDialog {
  method: DialogMethod;
  options: Options;
  note: DialogNote;
  /** Absent where Electron has no way to close it. */
  close?(result: MessageBoxReturnValue): void;
}

/** The dialogs that are on the screen, waiting for a person. */
export class OpenDialogs {
  private readonly byId = new Map<number, OpenDialog>();
  private lastId = 0;

  list(): DialogNote[] {
    return Array.from(this.byId, ([id, { note, close }]) => ({ id, ...note, canAnswer: close !== undefined }));
  }

  /** Returns its id. */
  add(dialog: OpenDialog, closed: Promise<unknown>): number {
    const id = ++this.lastId;
    const forget = (): boolean => this.byId.delete(id);
    const { close } = dialog;
    this.byId.set(id, { ...dialog, close: close && ((result) => forget() && close(result)) });
    closed.then(forget, forget);
    return id;
  }

  /** Throws unless it can be answered. */
  find(id: number): Required<OpenDialog> {
    const dialog = this.byId.get(id);
    if (dialog?.close) return dialog as Required<OpenDialog>;
    if (dialog)
      throw cannotAnswer(`Electron has no way to close a ${dialog.method} that is open.`, 'Have a person answer it.');
    throw notFound(
      'unknown-dialog',
      `No dialog ${id} is open.`,
      advice`${mention('GET /dev/dialogs')} lists those that are, under open.`,
    );
  }
}

/** Gives a message box a signal, which is the one way to close it. `options` is among `args`. */
export function showClosable(
  args: unknown[],
  options: object,
  show: (args: unknown[]) => unknown,
): { shown: unknown; close: OpenDialog['close'] } {
  const closer = new AbortController();
  const own = Reflect.get(options, 'signal') as unknown;
  const signal = { value: own instanceof AbortSignal ? AbortSignal.any([closer.signal, own]) : closer.signal };
  const box = show(args.map((arg) => (arg === options ? (Object.create(options, { signal }) as unknown) : arg)));
  const answered = Promise.withResolvers();
  const close = (result: MessageBoxReturnValue): void => {
    answered.resolve(result);
    closer.abort();
  };
  return { shown: Promise.race([answered.promise, box]), close };
}

export const cannotAnswer = (detail: string, recovery: Words): Failure => conflict('cannot-answer', detail, recovery);

/** For a timeout that such a dialog is the cause of. */
export const heldUp = (detail: Words): Pick<Failure['reply'], 'code' | 'reason' | 'detail' | 'recovery'> => ({
  code: 'CONFLICT',
  reason: 'dialog-open',
  detail,
  recovery: advice`See it under open in ${mention('GET /dev/dialogs')}. Unless it is meant for a person, answer it with ${mention('POST /dev/dialogs')} and {"id":…,"answer":…}.`,
});
