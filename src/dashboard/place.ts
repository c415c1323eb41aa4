// Where the user is, kept in the address as `#view?option=value`, so that Back, a reload and a bookmark all work.
import { orUndefined } from '../shared/orUndefined.js';
import { takeTokenFromAddress, withQuery } from './api.js';

const STORAGE_KEY = 'place';

/** One that is absent or empty has its default. */
export type Options = Record<string, string | undefined>;

export interface Place {
  view: string;
  window?: string;
  /** By view. The address has those of the one that is shown, and the tab remembers the others. */
  options: Record<string, Options>;
}

/** `step` makes it a step that Back undoes. */
export type SetOptions = (changes: Options, how?: 'step') => void;

export let place: Place = {
  view: '',
  options: orUndefined(() => JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '')) ?? {},
};
let onChange = (): void => {};

/** The first of `views` stands in for a name that is none of them. */
export function watchPlace(views: string[], listener: () => void): void {
  onChange = listener;
  addEventListener('hashchange', () => readAddress(views));
  readAddress(views);
}

export function go(changes: Partial<Place>, how?: 'step'): void {
  const before = addressOf(place);
  keep({ ...place, ...changes });
  const address = addressOf(place);
  // Safari throws if the address changes too often, as under a key that is held down.
  if (address !== before) orUndefined(() => history[how ? 'pushState' : 'replaceState'](null, '', address));
}

export const optionsSetter =
  (view: string): SetOptions =>
  (changes, how) =>
    go({ options: { ...place.options, [view]: { ...place.options[view], ...changes } } }, how);

const addressOf = ({ view, window, options }: Place): string => withQuery(`#${view}`, { ...options[view], window });

function readAddress(views: string[]): void {
  takeTokenFromAddress();
  const [, name = '', query] = /^#(\w+)\??(.*)/s.exec(location.hash) ?? [];
  const view = views.includes(name) ? name : (views[0] ?? '');
  const { window, ...own } = Object.fromEntries(new URLSearchParams(query));
  keep({ view, window, options: { ...place.options, [view]: own } });
}

function keep(next: Place): void {
  place = next;
  orUndefined(() => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(place.options)));
  onChange();
}
