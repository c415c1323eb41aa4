// Joins the items of a scene's frames and views into one tree.
import type { Redactor } from '../../../../shared/secrets/redactor.js';
import { typeOf } from '../../../core/pages/placement.js';
import { Handle, perFrame, type Frame } from '../scene/frame.js';
import type { Layer } from '../scene/layers.js';
import type { Scene } from '../scene/scene.js';
import { findClickListeners, openShadowRoots } from '../scene/survey.js';
import { everyItem, flagsOf, roleNamed, type Item as ItemOf, type Valued } from './item.js';
import { maskSecrets } from './secrets.js';

/** A view that could not be read has no element. */
export type Item = ItemOf<Handle | undefined>;

interface Reading {
  /** Only what is inside these. */
  scopes?: Handle[];
  /** Only a control is sought, so the plain elements that take clicks, which are slow to find, do not matter. */
  isForControl?: boolean;
  /** Also what a modal has put out of reach. */
  seesBehind?: boolean;
}

/** What all frames of one reading share. */
interface Pass {
  scene: Scene;
  seesBehind?: boolean;
  fields: Valued[];
}

/** Secret values are masked. */
export async function readItems(
  scene: Scene,
  redactor: Redactor,
  { scopes, isForControl, seesBehind }: Reading = {},
): Promise<Item[]> {
  await Promise.all([openShadowRoots(scene), isForControl || findClickListeners(scene)]);
  const pass: Pass = { scene, seesBehind, fields: [] };
  const items = await (scopes ? perFrame(scopes, (frame, own) => readFrame(pass, frame, own)) : readViews(pass));
  maskSecrets(items, pass.fields, redactor);
  return items;
}

/** In reading order. A window's own page needs no heading, and nor does the only view. */
async function readViews(pass: Pass): Promise<Item[]> {
  const { scene } = pass;
  const { layers, main } = scene;
  if (layers.length === 0 || (layers.length === 1 && layers[0]?.page === main.page)) return readFrame(pass, main);
  const read = async ({ page, freeArea }: Layer): Promise<Item[]> => {
    const top = scene.topOf(page);
    const children = top ? await readFrame(pass, top) : [];
    if (top && typeOf(page.contents) === 'window') return children;
    const states = [`window=${page.id}`, ...(top ? [] : [freeArea > 0 ? page.status : 'covered'])];
    const source = await top?.call('rootElement');
    const name = page.status === 'closed' ? '' : page.contents.getTitle();
    return [{ role: 'view', name, states, source, isOperable: false, children }];
  };
  const inOrder = layers.toSorted((a, b) => a.bounds.y - b.bounds.y || a.bounds.x - b.bounds.x);
  return (await Promise.all(inOrder.map(read))).flat();
}

async function readFrame(pass: Pass, frame: Frame, scopes?: Handle[]): Promise<Item[]> {
  const { scene, seesBehind, fields } = pass;
  const read = await frame.call('readItems', scopes, seesBehind);
  frame.readAt = read.moment;
  for (const field of read.fields) fields.push(field);
  const all = everyItem(read.items).map((item) => Object.assign(item, { source: new Handle(frame, item.source) }));
  const withContent = async (item: Item): Promise<void> => {
    const inner = scene.frameIn(item.source as Handle);
    if (inner && inner.page !== frame.page) item.states.push(`window=${inner.page.id}`);
    if (inner) item.children = await readFrame(pass, inner);
    else item.states.push('could not be read');
  };
  const items = all as unknown as Item[];
  await Promise.all([
    ...items.filter(({ role }) => role === 'iframe' || role === 'webview').map(withContent),
    askChromium(
      frame,
      items.filter(({ isOpaque }) => isOpaque),
    ),
  ]);
  return read.items as unknown as Item[];
}

/** What a custom element says of itself through `ElementInternals`, no script outside it can read. */
async function askChromium(frame: Frame, items: Item[]): Promise<void> {
  if (items.length === 0) return;
  const { link } = frame;
  const ask = async (item: Item, objectGroup: string): Promise<void> => {
    const objectId = await frame.objectOf(objectGroup, item.source);
    const [node] = (await link.send('Accessibility.getPartialAXTree', { objectId, fetchRelatives: false })).nodes;
    const role = roleNamed(String(node?.role?.value ?? 'none'));
    if (!node || role === 'none' || role === 'generic') return;
    const states = flagsOf((flag) => node.properties?.find(({ name }) => name === flag)?.value.value);
    Object.assign(item, {
      role,
      name: node.name?.value || item.name,
      states: [...new Set([...states, ...item.states])],
    });
  };
  // Or Chromium would build its whole tree anew for each.
  link.post('Accessibility.enable');
  await link
    .withObjects((objectGroup) => Promise.all(items.map((item) => ask(item, objectGroup))))
    .finally(() => link.post('Accessibility.disable'));
}
