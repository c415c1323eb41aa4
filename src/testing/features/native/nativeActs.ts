import { z } from 'zod';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import { clip } from '../../../shared/values/json.js';
import type { NativeCall } from '../../core/nativeCalls.js';

const MAX_ACTS = 100;
const MAX_TEXT_LENGTH = 500;

const text = z.string().optional();
const flag = z.boolean().optional();

export const nativeCall = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('notification'), title: text, body: text }),
  z.object({ kind: z.literal('shell'), op: z.string(), url: text, path: text }),
  z.object({ kind: z.literal('clipboard'), op: z.string(), length: z.number().optional(), text, selection: flag }),
]);

const circumstances = { window: z.number().optional(), unsure: flag, error: text, pending: flag };
const [notification, shell, clipboard] = nativeCall.options;

export const nativeEntry = z.discriminatedUnion('kind', [
  notification.extend(circumstances),
  shell.extend(circumstances),
  clipboard.extend(circumstances),
]);
type NativeEntry = z.output<typeof nativeEntry>;

/** What one request has handed to the desktop, in the order in which each call began. */
export class NativeActs {
  omitted = 0;
  private readonly list: NativeEntry[] = [];

  get count(): number {
    return this.list.length + this.omitted;
  }

  /** `openPath` may not answer until the program that it has started ends. */
  get isUnfinished(): boolean {
    return this.list.some((act) => act.pending && !('op' in act && act.op === 'openPath'));
  }

  /** The result is to be called when it ends. */
  begin(call: NativeCall, isTraced: boolean, window?: number): (error?: string) => void {
    const act: NativeEntry = { ...call, window, unsure: !isTraced || undefined, pending: true };
    if (this.list.length < MAX_ACTS) this.list.push(act);
    else this.omitted++;
    return (error) => void Object.assign(act, { error, pending: undefined });
  }

  /** Undefined if there are none. Nothing tells a password that the app has made up from any other copied text. */
  show(redactor: Redactor): NativeEntry[] | undefined {
    if (this.list.length === 0) return undefined;
    const shown = ([key, value]: [string, unknown]): [string, unknown] => {
      if (typeof value !== 'string' || key === 'kind') return [key, value];
      const isLeftOut = value === '' || (key === 'text' && !redactor.reveals('clipboard'));
      return [key, isLeftOut ? undefined : clip(redactor.text(value), MAX_TEXT_LENGTH)];
    };
    return this.list.map((act) => Object.fromEntries(Object.entries(act).map(shown)) as NativeEntry);
  }
}
