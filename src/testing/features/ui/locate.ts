// From what a caller names to the elements of a page.
import type { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { advice, byCaller, mention } from '../../../shared/advice.js';
import { now, roundMs } from '../../../shared/clock.js';
import { badOption, conflict, invalid, notFound, type Failure, type Reply } from '../../../shared/failure.js';
import { didYouMean, nearest } from '../../../shared/nearest.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import { clip } from '../../../shared/values/json.js';
import type { Pages } from '../../core/pages/pages.js';
import type { Context } from '../../core/routing/route.js';
import { ProtocolError, type Dom, type Handle } from './dom.js';
import type { locatorOptions } from './inputs.js';
import type { Asked } from './inspector/identity.page.js';
import { bestMatches } from './names.js';
import { refs, staleRef } from './refs.js';
import { NotYet, retryOnPage, type Retry } from './retryOnPage.js';
import { everyItem, roleNamed, type Item } from './snapshot/item.js';
import { readItems } from './snapshot/readItems.js';
import { survey, unreadParts } from './survey.js';

export type Locator = z.output<z.ZodObject<typeof locatorOptions>>;

const MAX_CANDIDATES = 10;
/** `>>>`, outside quotes. */
const STEP = /(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\\.|(?!>>>).)+/gs;

const stepsOf = (selector: string): string[] =>
  (selector.match(STEP) ?? []).map((step, index) => (index > 0 ? step.replace(/^>+/, '') : step));

/** The locator among a route's input. Undefined if there is none. */
export function locatorIn({ ref, selector, role, name }: Locator): Locator | undefined {
  const ways = [ref, selector, role ?? name].filter((way) => way !== undefined).length;
  if (ways > 1) throw badLocator('The target is named in more than one way.');
  return ways === 0 ? undefined : { ref, selector, role, name };
}

export function requireLocator(input: Locator): Locator {
  const locator = locatorIn(input);
  if (!locator) throw badLocator('No target was given.');
  return locator;
}

const badLocator = (detail: string): Failure =>
  badOption(
    detail,
    advice`Give one of {"ref":"e123"} from ${mention('GET /ui/snapshot')}, {"selector":"#save"} or {"role":"button","name":"Save"}.`,
  );

/** A ref knows its window. */
function windowFor(pages: Pages, locator: Locator | undefined, window: number | undefined): number | undefined {
  if (window !== undefined || !locator?.ref) return window;
  const own = refs.find(locator.ref).window;
  if (!pages.get(own)) throw staleRef(locator.ref, `belongs to window ${own}, which has closed`);
  return own;
}

export function inWords({ ref, selector, role, name }: Locator): string {
  const quoted = (text: string): string => JSON.stringify(clip(text, 200));
  return ref ?? (selector ? quoted(selector) : [role, name !== undefined && quoted(name)].filter(Boolean).join(' '));
}

export class Finder {
  constructor(
    private readonly dom: Dom,
    private readonly redactor: Redactor,
  ) {}

  /** Throws NotYet if there is none. */
  async some(locator: Locator): Promise<Handle[]> {
    const { ref, selector } = locator;
    if (ref) return [await this.byRef(ref)];
    if (!selector) return this.byRole(locator);
    let found = await this.bySelector(selector);
    if (found.length === 0 && (await survey(this.dom)).hasOpenedMore) found = await this.bySelector(selector);
    if (found.length === 0) throw await this.noElement(locator, '');
    return found;
  }

  /** What an element that `one` has found must still be when it is acted on. */
  asked({ ref, selector }: Locator, { frameId }: Handle): Asked {
    if (ref) return { seenAt: refs.find(ref).seenAt };
    return selector ? { steps: stepsOf(selector) } : { seenAt: this.dom.readAt.get(frameId), isExact: true };
  }

  async one(locator: Locator): Promise<Handle> {
    const found = await this.some(locator);
    if (found.length === 1) return found[0] as Handle;
    const candidates = await this.dom.reading(() =>
      Promise.all(
        found
          .slice(0, MAX_CANDIDATES)
          .map(async (handle) => ({ ref: refs.of(this.dom, handle), ...(await this.describe(handle)) })),
      ),
    );
    throw conflict(
      'ambiguous-target',
      `${inWords(locator)} matches ${found.length} elements.`,
      `Choose one of data.candidates by its ref or selector, such as {"ref":"${candidates[0]?.ref}"}.`,
      { data: { candidates } },
    );
  }

  async describe(handle: Handle): Promise<{ selector: string; text?: string; visible: boolean }> {
    const { dom } = this;
    const [prefix, found] = await Promise.all([dom.prefixOf(handle.frameId), dom.on(handle, 'describe')]);
    return {
      selector: prefix + found.selector,
      text: found.text && this.redactor.text(found.text),
      visible: found.visible,
    };
  }

  private async byRef(ref: string): Promise<Handle> {
    const handle = refs.handleOf(ref, this.dom.page);
    const element = await this.elementOf(handle).catch((error: unknown) => {
      if (!(error instanceof ProtocolError)) throw error;
    });
    if (!element) throw staleRef(ref, 'means an element that is no longer in the page');
    return element;
  }

  private async elementOf(node: Handle): Promise<Handle | undefined> {
    return (await this.dom.find(node.frameId, 'live', node))?.[0];
  }

  /** The page's own document comes first, so that a plain selector means what it would mean there. */
  private async bySelector(selector: string): Promise<Handle[]> {
    const { dom } = this;
    const query = async (frameId: string, step: string, host?: Handle): Promise<Handle[]> => {
      const found = await dom.find(frameId, 'query', step, host);
      if (found) return found;
      throw invalid(
        'bad-selector',
        `${JSON.stringify(clip(step.trim(), 200))} is not a CSS selector.`,
        advice`Use plain CSS, with >>> to step into a shadow root or a frame. To go by text, give role and name.${byCaller(' In a URL, write # as %23.', '')}`,
      );
    };
    const each = async <Each>(all: Each[], find: (one: Each) => Promise<Handle[]>): Promise<Handle[]> =>
      (await Promise.all(all.map(find))).flat();

    const { top, parents } = await dom.frames();
    const [first = '', ...steps] = stepsOf(selector);
    // A step into a closed shadow root must not be taken for one into its host's children.
    if (steps.length > 0) await survey(dom);
    let found = await query(top, first);
    if (found.length === 0) found = await each([...parents.keys()].slice(1), (frameId) => query(frameId, first));
    for (const step of steps) {
      found = await each(found, (host) =>
        host.innerFrameId && parents.has(host.innerFrameId)
          ? query(host.innerFrameId, step)
          : query(host.frameId, step, host),
      );
    }
    return found;
  }

  private async byRole(locator: Locator): Promise<Handle[]> {
    const role = locator.role && roleNamed(locator.role);
    const all = everyItem(await readItems(this.dom, this.redactor)).filter((item) => item.handle);
    const ofRole = role ? all.filter((item) => item.role === role) : all;
    const { name } = locator;
    const named = (items: Item[]): Item[] =>
      name === undefined ? items : bestMatches(name, items, (item) => item.name);
    // A name alone means the button, not the heading or the label that says the same.
    const operable = role ? [] : named(ofRole.filter((item) => item.isOperable));
    const items = operable.length > 0 ? operable : named(ofRole);

    const elements = await Promise.all(
      items.map(({ handle, role: found }) => (found === 'text' ? this.elementOf(handle as Handle) : handle)),
    );
    if (elements.some(Boolean)) return elements.filter((element) => element !== undefined);
    const lines = new Map(
      (ofRole.length > 0 ? [...ofRole, ...(name === undefined ? [] : named(all))] : all).map((item) => [
        item.name,
        `${item.role} ${JSON.stringify(clip(item.name, 60))}`,
      ]),
    );
    const near = nearest(name ?? '', [...lines.keys()].filter(Boolean)).map((key) => lines.get(key) as string);
    throw await this.noElement(
      locator,
      `${this.redactor.text(didYouMean(near))}What is hidden, or behind a modal, has no role. `,
    );
  }

  private async noElement(locator: Locator, tip: string): Promise<NotYet> {
    const unread = await unreadParts(this.dom);
    return new NotYet(
      notFound(
        'no-element',
        `Nothing in the page matches ${inWords(locator)}${unread ? `, but ${unread}` : ''}.`,
        advice`${tip}See what is there with ${mention('GET /ui/snapshot')}.`,
      ),
    );
  }
}

/** Retries on the page that the request or its ref names, and makes a reply of the result. */
export function replyFromPage<Data>(
  { pages, window, deadline }: Context,
  locator: Locator | undefined,
  how: Pick<Retry, 'intent' | 'isPatient'>,
  attempt: (dom: Dom) => Promise<Data>,
): Promise<Reply<Data>> {
  const startedAt = now();
  return retryOnPage(pages, { ...how, window: windowFor(pages, locator, window), deadline }, async (dom) => ({
    ...ok(await attempt(dom)),
    meta: { window: dom.page.id, ms: how.isPatient ? roundMs(now() - startedAt) : undefined },
  }));
}
