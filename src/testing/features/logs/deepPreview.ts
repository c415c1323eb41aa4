// V8 previews a logged object at the time of the call, but only five properties of one level. The rest is read next.
import type { Protocol } from 'devtools-protocol';
import pLimit from 'p-limit';
import { now } from '../../../shared/clock.js';
import { Deadline } from '../../../shared/deadline.js';
import { OWN_SCRIPT_COMMENT } from '../../../shared/scriptNames.js';
import type { DevtoolsSession } from '../../core/pages/devtoolsSession.js';
import SOURCE from './deepPreview.page.js?bundle';
import { isShortened } from './formatRemote.js';

type RemoteObject = Protocol.Runtime.RemoteObject;
type Preview = Protocol.Runtime.ObjectPreview;
type Property = Protocol.Runtime.PropertyPreview;

const READ = `function () { const logged = this, found = []; ${SOURCE}\nreturn found; }${OWN_SCRIPT_COMMENT}`;
const SELF = 'function () { return this; }';
const READABLE = new Set([undefined, 'array', 'map', 'set', 'error', 'proxy']);
const PATIENCE_MS = 1000;
const READ_AT_ONCE = 4;
const MAX_WAITING = 100;
// The page reads about 300 characters in a millisecond, and does nothing else meanwhile.
const MAX_CREDIT = 40_000;
const CREDIT_PER_MS = 15;
const MIN_COST = 150;

/** What a page logged before the session was listening is replayed without previews. */
const lacksPreview = ({ type, objectId, preview }: RemoteObject): boolean =>
  type === 'object' && Boolean(objectId) && !preview;

/** Whether its preview leaves something out. */
function hasMore({ subtype, preview }: RemoteObject): boolean {
  if (!preview || !READABLE.has(subtype)) return false;
  const { overflow, properties, entries = [] } = preview;
  const isBrief = ({ name, type, subtype: kind, value = '' }: Property): boolean =>
    !(subtype === 'error' && (name === 'stack' || name === 'message')) &&
    (type === 'object' ? kind !== 'null' : isShortened(value));
  return (
    overflow || subtype === 'proxy' || properties.some(isBrief) || entries.some(({ value }) => value.type === 'object')
  );
}

/** Reads one page's logged objects. What it logs beyond a small share of its time keeps V8's previews. */
export class DeepPreviews {
  private readonly limit = pLimit(READ_AT_ONCE);
  /** The characters that may be read now. */
  private credit = MAX_CREDIT;
  private creditedAt = now();

  constructor(private readonly devtools: DevtoolsSession) {}

  /** Undefined if there is nothing to wait for. */
  complete(args: RemoteObject[]): Promise<RemoteObject[]> | undefined {
    if (!args.some((arg) => lacksPreview(arg) || (hasMore(arg) && this.mayRead()))) return undefined;
    const completed = Promise.all(args.map((arg) => this.completeOne(arg).catch(() => arg)));
    return new Deadline(PATIENCE_MS).race(completed, () => args);
  }

  private mayRead(): boolean {
    this.credit = Math.min(MAX_CREDIT, this.credit + (now() - this.creditedAt) * CREDIT_PER_MS);
    this.creditedAt = now();
    return this.credit > 0 && this.limit.pendingCount < MAX_WAITING;
  }

  private async completeOne(given: RemoteObject): Promise<RemoteObject> {
    const self = { objectId: given.objectId, functionDeclaration: SELF, generatePreview: true };
    const arg = lacksPreview(given) ? (await this.devtools.send('Runtime.callFunctionOn', self)).result : given;
    if (!arg.preview || !hasMore(arg) || !this.mayRead()) return arg;
    const full = await this.limit(() => (this.credit > 0 ? this.read(arg).catch(() => undefined) : undefined));
    if (!full || !agrees(arg.preview, full)) return arg;
    // V8's description of an error has its stack.
    const { description } = arg.subtype === 'error' ? arg.preview : full;
    return { ...arg, preview: { ...full, description } };
  }

  /** Undefined if that would have a side effect. */
  private async read({ objectId }: RemoteObject): Promise<Preview | undefined> {
    const reading = { objectId, functionDeclaration: READ, returnByValue: true, throwOnSideEffect: true, silent: true };
    // A command to a page that has crashed never settles.
    const reply = await new Deadline(PATIENCE_MS).wait(this.devtools.send('Runtime.callFunctionOn', reading));
    if (!reply || reply.exceptionDetails) return undefined;
    const [preview, characters] = reply.result.value as [Preview, number];
    this.credit -= Math.max(characters, MIN_COST);
    return preview;
  }
}

/**
 * Whether all that the first preview shows is still so. It also has what a native getter gives, as for an event or a
 * response, and then says more than the object's own fields do.
 */
function agrees(then: Preview, now: Preview): boolean {
  if (then.subtype === 'array' || then.entries) {
    if (sizeIn(then.description) !== sizeIn(now.description)) return false;
  } else if (then.subtype === undefined && !then.overflow && now.properties.length > then.properties.length) {
    return false;
  }
  if (then.entries || then.subtype === 'proxy') return true;
  return then.properties.every(({ name, type, subtype, value = '' }) => {
    const later = now.properties.find((property) => property.name === name);
    // An error's own words, a private field and a symbol are not among the fields.
    if (!later) return then.subtype === 'error' || /^(?:#|Symbol\()/.test(name);
    const { description } = later.valuePreview ?? {};
    if (type !== later.type) return later.type === 'accessor';
    if (subtype === 'array') return sizeIn(value) === (sizeIn(description) ?? sizeIn(value));
    if (type === 'number') return Object.is(Number(value) + 0, Number(description) + 0);
    return (type !== 'string' && type !== 'boolean') || isShortened(value) || value === description;
  });
}

const sizeIn = (description = ''): string | undefined => /\((\d+)\)$/.exec(description)?.[1];
