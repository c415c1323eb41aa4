// From what a caller names to the elements of a scene.
import { advice, mention } from '../../../../shared/advice.js';
import { conflict, notFound } from '../../../../shared/failure.js';
import type { Redactor } from '../../../../shared/secrets/redactor.js';
import type { Asked } from '../inspector/identity.page.js';
import { NotYet } from '../retryOnPage.js';
import { CONTROL_ROLES } from '../roles.js';
import { Handle, perFrame, type Frame } from '../scene/frame.js';
import type { Scene } from '../scene/scene.js';
import { openShadowRoots } from '../scene/survey.js';
import { isFrameShown, seenAmong, unreadParts } from '../scene/visibility.js';
import { roleNamed } from '../snapshot/item.js';
import { readItems } from '../snapshot/readItems.js';
import { byRole, suggestionFor } from './byRole.js';
import { bySelector, stepsOf } from './bySelector.js';
import { inWords, type Locator } from './locator.js';
import { refs } from './refs.js';

const MAX_CANDIDATES = 10;
const MAX_TEXT_LENGTH = 60;

export class Finder {
  constructor(
    private readonly scene: Scene,
    private readonly redactor: Redactor,
  ) {}

  /** Throws NotYet if there is none. */
  async some(locator: Locator): Promise<Handle[]> {
    const { ref, selector, role, name, hasText } = locator;
    if (ref) return [await refs.handleOf(ref, this.scene)];
    await openShadowRoots(this.scene);
    const named = selector
      ? await bySelector(this.scene, selector, hasText !== undefined)
      : (role ?? name) === undefined
        ? undefined
        : await this.byRole(locator);
    const found = hasText === undefined ? (named as Handle[]) : await this.withText(hasText, named);
    if (found.length > 0) return found;
    const items = named ? [] : await readItems(this.scene, this.redactor, { isForControl: true });
    throw await this.noElement(locator, suggestionFor(items, { name: hasText }, this.redactor));
  }

  /** What an element that `one` has found must still be when it is acted on. */
  asked({ ref, selector, hasText }: Locator, { frame }: Handle): Asked {
    if (ref) return { seenAt: refs.find(ref).seenAt };
    return selector ? { steps: stepsOf(selector), hasText } : { seenAt: frame.readAt, isExact: true, hasText };
  }

  /** Of several, the only one that can be seen wins. */
  async one(locator: Locator): Promise<Handle> {
    const found = await this.some(locator);
    const seen = found.length > 1 ? await seenAmong(found) : found;
    if (seen.length === 1) return seen[0] as Handle;
    const listed = (seen.length > 0 ? seen : found).slice(0, MAX_CANDIDATES);
    await perFrame(listed, async (frame, own) => [(frame.readAt = await frame.call('note', own))]);
    const candidates = await Promise.all(
      listed.map(async (handle) => ({
        ref: refs.of(this.scene, handle),
        window: handle.frame.page === this.scene.main.page ? undefined : handle.frame.page.id,
        ...(await this.describe(handle)),
      })),
    );
    throw conflict(
      'ambiguous-target',
      `${inWords(locator)} matches ${seen.length || found.length} elements.`,
      `Choose one of data.candidates by its ref or selector, such as {"ref":"${candidates[0]?.ref}"}.`,
      { data: { candidates } },
    );
  }

  async describe(handle: Handle): Promise<{ selector: string; text?: string; visible: boolean }> {
    const [prefix, found] = await Promise.all([handle.frame.prefix(), handle.call('describe')]);
    return {
      selector: prefix + found.selector,
      text: found.text && this.redactor.text(found.text).slice(0, MAX_TEXT_LENGTH).toWellFormed(),
      visible: found.visible,
    };
  }

  private async byRole(locator: Locator): Promise<Handle[]> {
    const isForControl = CONTROL_ROLES.includes(roleNamed(locator.role ?? ''));
    const items = await readItems(this.scene, this.redactor, { isForControl });
    const found = byRole(items, locator, this.redactor).map(({ source }) => source as Handle);
    if (found.length > 0) return [...new Map(found.map((handle) => [handle.id, handle])).values()];
    const tip = `${suggestionFor(items, locator, this.redactor)}What is hidden, or behind a modal, has no role. `;
    throw await this.noElement(locator, tip);
  }

  /** The best matches, of all elements or of `candidates`. */
  private async withText(text: string, candidates: Handle[] | undefined): Promise<Handle[]> {
    const inFrame = async (frame: Frame, own?: Handle[]): Promise<{ handle: Handle; rank: number }[]> => {
      const matches = (await isFrameShown(frame)) ? await frame.call('withText', text, own) : [];
      return matches.map(({ id, rank }) => ({ handle: new Handle(frame, id), rank }));
    };
    const all = await (candidates ? perFrame(candidates, inFrame) : this.scene.fromAll(inFrame));
    const best = all.reduce((highest, { rank }) => Math.max(highest, rank), 0);
    return all.filter(({ rank }) => rank === best).map(({ handle }) => handle);
  }

  private async noElement(locator: Locator, tip: string): Promise<NotYet> {
    const unread = await unreadParts(this.scene);
    return new NotYet(
      notFound(
        'no-element',
        `Nothing in the page matches ${inWords(locator)}${unread ? `, but ${unread}` : ''}.`,
        advice`${tip}See what is there with ${mention('GET /ui/snapshot')}.`,
      ),
    );
  }
}
