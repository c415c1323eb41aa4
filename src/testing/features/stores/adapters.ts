// Each kind of store that is found with no change to the app. It runs in pages and in main.
import { orUndefined } from '../../../shared/orUndefined.js';
import { peek } from '../../../shared/values/peek.js';

export interface Adapter<Store = never> {
  kind: string;
  /** The fields of its own by which a store is known. */
  marks: string[];
  /** What must be functions, there or on its prototypes. */
  methods: string[];
  /** What all objects that stand for one store have in common. The default is the object itself. */
  identityOf?(store: Store): unknown;
  /** A function from the module that has made it, which has its name, and often other stores. */
  actionOf?(store: Store): unknown;
  /** Its states, by the names that its author has given. `variable` is the one that holds it, if that tells anything. */
  read(store: Store, variable?: string): Record<string, unknown>;
}

interface Observable {
  getState(): unknown;
  persist?: { getOptions?(): { name?: string } };
}

const redux: Adapter<Observable> = {
  kind: 'redux',
  marks: ['getState', 'replaceReducer'],
  methods: ['getState', 'dispatch', 'subscribe'],
  identityOf: ({ getState }) => getState,
  read: (store, variable = 'redux') => ({ [variable]: store.getState() }),
};

const zustand: Adapter<Observable> = {
  kind: 'zustand',
  marks: ['getState', 'setState'],
  methods: ['getState', 'setState', 'subscribe'],
  identityOf: ({ getState }) => getState,
  actionOf(store) {
    const state = Object(store.getState()) as object;
    return Object.keys(state)
      .map((key) => peek(state, key))
      .find((field) => typeof field === 'function');
  },
  read(store, variable) {
    const state = store.getState();
    const [firstKey] = Object.keys(Object(state));
    return {
      [variable ?? store.persist?.getOptions?.().name ?? (firstKey ? `zustand-${firstKey}` : 'zustand')]: state,
    };
  },
};

const pinia: Adapter<{ state: { value: Record<string, unknown> } }> = {
  kind: 'pinia',
  marks: ['_s', '_e', 'state'],
  methods: ['install', 'use'],
  read: ({ state }) => state.value,
};

const vuex: Adapter<{ state: unknown }> = {
  kind: 'vuex',
  marks: ['_modules', '_mutations'],
  methods: ['commit', 'replaceState'],
  read: ({ state }, variable = 'vuex') => ({ [variable]: state }),
};

/** Also electron-store. Its file is its state. Its `store` getter would decrypt that, and may run the app's code. */
const conf: Adapter<{ path: string }> = {
  kind: 'conf',
  marks: ['path', 'events'],
  methods: ['onDidChange', 'onDidAnyChange'],
  identityOf: ({ path }) => path,
  read({ path }) {
    const { existsSync, readFileSync } = process.getBuiltinModule('node:fs');
    const state = existsSync(path) ? orUndefined(() => JSON.parse(readFileSync(path, 'utf8')) as unknown) : {};
    const { name } = process.getBuiltinModule('node:path').parse(path);
    return { [name]: state ?? `[not shown: ${path} is encrypted, or is not JSON]` };
  },
};

const ADAPTERS: Adapter[] = [redux, zustand, pinia, vuex, conf];

export const adapterFor = (candidate: object): Adapter | undefined =>
  ADAPTERS.find(
    ({ marks, methods }) =>
      marks.every((key) => Object.hasOwn(candidate, key) && peek(candidate, key) !== undefined) &&
      methods.every((key) => typeof peek(candidate, key) === 'function'),
  );
