// A function names `fs` or `electron` as it names its own data, and their previews would crowd that out.
import { isJsonObject, type Json } from '../../../shared/values/json.js';
import { shrink } from '../../../shared/values/shrink.js';

const LEAST_FUNCTIONS = 10;
const FUNCTIONS_TO_A_FIELD = 3;
const BYTES_OF_A_MODULE = 250;

const isGetter = (value: Json): boolean => isJsonObject(value) && value.$js === 'Getter';

/** Undefined unless it is mostly functions. A bundler makes each export a getter. */
function asModule(preview: Json): Json | undefined {
  if (!isJsonObject(preview)) return undefined;
  const { $methods = 0, ...members } = preview;
  const fields = Object.entries(members).filter(([, value]) => !isGetter(value));
  const getters = Object.keys(members).length - fields.length;
  if (Number($methods) + getters < Math.max(LEAST_FUNCTIONS, FUNCTIONS_TO_A_FIELD * fields.length)) return undefined;
  const counts = Object.entries({ $methods, $getters: getters }).filter(([, count]) => count !== 0);
  return shrink(Object.fromEntries([...counts, ...fields]), BYTES_OF_A_MODULE);
}

/** And in brief. */
export function modulesLast<Key>(previews: Map<Key, Json>): [Key, Json][] {
  const others: [Key, Json][] = [];
  const modules: [Key, Json][] = [];
  for (const [key, preview] of previews) {
    const brief = asModule(preview);
    (brief ? modules : others).push([key, brief ?? preview]);
  }
  return [...others, ...modules];
}
