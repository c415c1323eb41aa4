import { advice, mention, option, type Words } from '../../../shared/advice.js';
import { asFailure } from '../../../shared/failure.js';
import { MAX_REPLY_BYTES } from '../../../shared/limits.js';
import { maskAlong } from '../../../shared/secrets/maskAlong.js';
import { stringify, type Json, type JsonObject } from '../../../shared/values/json.js';
import { shrink } from '../../../shared/values/shrink.js';
import type { Core } from '../../core/feature.js';
import type { Target } from '../../core/pages/pages.js';
import { pageHolder, type Holder } from './holders.js';
import { storesFeature } from './setup.js';
import { DEFAULT_BYTES, type Reading } from './storeReader.js';

export interface StoresQuery extends Target {
  /** The words of a `pick` that goes into the stores. With none, it asks for all of them. */
  pick?: string[];
  maxBytes?: number;
  /** The stores are all that was asked for, so it is worth saying that there are none. */
  isAlone?: boolean;
  /** Says what the reply lacks. */
  note(hint: Words): void;
}

const IS_CUT = /"\$js":"Cut"|"\$cut":|…\[cut /;

/** `{ NAME: state }`, masked. With a `pick`, it has only the way to that part. */
export async function readStores(core: Core, query: StoresQuery): Promise<Json> {
  const { redactor } = core;
  const { pick, maxBytes, note } = query;
  const budget = maxBytes ?? (pick?.length ? MAX_REPLY_BYTES : DEFAULT_BYTES);
  const readings = await (pick?.length ? readPicked(core, query, budget) : readBoth(core, query, budget));

  const picked = readings.find(isHit);
  if (picked) {
    const { path, values } = maskAlong(redactor, picked.steps, [picked.json]);
    return path.reduceRight<Json>((part, key) => ({ [key]: part }), shrink(values[0] as Json, budget));
  }
  const all = Object.assign({}, ...readings.map(({ json }) => json)) as JsonObject;
  const stores = shrink(redactor.json(all), budget);
  if (!maxBytes && IS_CUT.test(stringify(stores)))
    note(
      advice`For a whole part of a store: ${mention('GET /dev/SOURCE-state', { source: 'stores', pick: 'NAME.KEY' })}.`,
    );
  if (query.isAlone && Object.keys(all).length === 0)
    note(
      advice`No Redux, Zustand, Pinia, Vuex or electron-store store was found in main or in this page. Try another ${option('window')}, or add the state with registerStateSource(name, read).`,
    );
  return stores;
}

const isHit = ({ steps }: Reading): boolean => steps.length > 0;

async function searchedPage({ pages }: Core, target: Target): Promise<Holder> {
  const holder = pageHolder(await pages.responsive(target), target.deadline);
  await holder.search(true);
  return holder;
}

async function readBoth(core: Core, query: StoresQuery, budget: number): Promise<Reading[]> {
  const main = core.get(storesFeature);
  const page = searchedPage(core, query);
  // It is awaited only after main's search.
  page.catch(() => {});
  await main.search(true);
  const inMain = await main.ask('read', { taken: [], budget });
  try {
    return [await (await page).ask('read', { taken: inMain.names, budget }), inMain];
  } catch (error) {
    if (query.isAlone && (query.window !== undefined || inMain.names.length === 0)) throw error;
    query.note(advice`The page's stores are missing. ${asFailure(error).reply.detail}`);
    return [inMain];
  }
}

/** The search of main is the costly one, so it is repeated only for a store that is nowhere else. */
async function readPicked(core: Core, query: StoresQuery, budget: number): Promise<Reading[]> {
  const main = core.get(storesFeature);
  const order = { taken: [], budget, pick: query.pick };
  const readMain = (isThorough: boolean): Promise<Reading> =>
    main.search(isThorough).then(() => main.ask('read', order));
  const known = await readMain(false);
  if (isHit(known)) return [known];
  const inPage = searchedPage(core, query).then((page) => page.ask('read', { ...order, taken: known.names }));
  if (await inPage.then(isHit, () => false)) return [await inPage];
  const inMain = await readMain(true);
  return isHit(inMain) ? [inMain] : readBoth(core, query, budget);
}
