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
import { DEFAULT_BYTES } from './storeReader.js';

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
export async function readStores({ pages, redactor, get }: Core, query: StoresQuery): Promise<Json> {
  const { pick, maxBytes, note } = query;
  const budget = maxBytes ?? (pick?.length ? MAX_REPLY_BYTES : DEFAULT_BYTES);
  const searched = async (holder: Holder): Promise<Holder> => holder.search(true).then(() => holder);
  const inPage = pages.responsive(query).then((page) => searched(pageHolder(page, query.deadline)));
  // It is awaited only if the pick is not for one of main's.
  inPage.catch(() => {});
  const inMain = await (await searched(get(storesFeature))).ask('read', { taken: [], budget, pick });
  const readings = [inMain];
  try {
    if (inMain.steps.length === 0)
      readings.unshift(await (await inPage).ask('read', { taken: inMain.names, budget, pick }));
  } catch (error) {
    if (pick?.length || (query.isAlone && (query.window !== undefined || inMain.names.length === 0))) throw error;
    note(advice`The page's stores are missing. ${asFailure(error).reply.detail}`);
  }

  const picked = readings.find(({ steps }) => steps.length > 0);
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
