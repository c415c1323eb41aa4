// From the parameters of a wrapper and of what it wraps, to those that a caller must fill.
import type { Forward } from '../syntax/functionShape.js';
import type { Parameter } from '../syntax/parameters.js';

/** Stands for arguments that a function reads, but does not name. */
export const UNNAMED: Parameter = { name: 'arguments', isRest: true };

const SAYS_NOTHING = /^(?:(?:readonly )?(?:any|unknown|never)(?:\[\])?|Array<(?:any|unknown)>)$/;

const isTyped = ({ type }: Parameter): boolean => type !== undefined && !SAYS_NOTHING.test(type);
const isPattern = ({ name }: Parameter): boolean => /^[{[]/.test(name);
const saysMoreThanAName = (parameter: Parameter): boolean =>
  isTyped(parameter) || isPattern(parameter) || parameter.fallback !== undefined;

/** What is left once this many arguments are given. */
export function after(count: number, parameters: Parameter[]): Parameter[] {
  const rest = parameters.at(-1);
  if (!rest?.isRest || count < parameters.length) return parameters.slice(count);
  // The type of a list that has lost its first items still holds only if all of its items are alike.
  return [rest.type?.endsWith('[]') && !isPattern(rest) ? rest : UNNAMED];
}

/** A wrapper's own names are made for any function, so the inner ones win. Otherwise they only fill in. */
export function merge(own: Parameter[], forward: Forward, inner: Parameter[], isWrapper: boolean): Parameter[] {
  const { passed, restFrom } = forward;
  const named = own.filter(({ isRest }) => !isRest);
  const merged = named.map((parameter, index) => {
    const taken = inner[passed.indexOf(index)];
    if (!taken || taken.isRest) return parameter;
    const fallback = parameter.fallback ?? taken.fallback;
    if (isWrapper) return isTyped(parameter) && !saysMoreThanAName(taken) ? parameter : { ...taken, fallback };
    const fields = [...new Set([...(parameter.fields ?? []), ...(taken.fields ?? [])])];
    if (saysMoreThanAName(parameter) || !saysMoreThanAName(taken)) return { ...parameter, fields };
    return { ...taken, fields, name: isPattern(taken) ? taken.name : parameter.name };
  });
  if (restFrom !== undefined) {
    const start = Array.from({ length: restFrom }, (_, index) => merged[index] ?? { name: '_' });
    return [...start, ...after(passed.length, inner)];
  }
  // What a wrapper hands on to a function that does not take it is of no use to send.
  const isIgnored = (index: number): boolean =>
    isWrapper && !inner.at(-1)?.isRest && passed.indexOf(index) >= inner.length;
  const isComplete = named.length === own.length;
  return isComplete
    ? merged.slice(0, merged.findLastIndex((_, index) => !isIgnored(index)) + 1)
    : [...merged, ...own.slice(-1)];
}

/** For parameters that have no type to tell it, such as `options.force`. */
export const fieldsRead = (parameters: Parameter[]): string[] =>
  parameters.flatMap((each) => (isTyped(each) ? [] : (each.fields ?? []).map((field) => `${each.name}.${field}`)));

/** Undefined where it would say only that there may be arguments. */
export function signatureOf(parameters: Parameter[]): string | undefined {
  const [first] = parameters;
  if (first?.isRest && !isTyped(first) && /^_*(?:a|args?|arguments|params|rest|\d*|[a-z])\d*$/.test(first.name))
    return undefined;
  const texts = parameters.map(({ name, type, fallback, isOptional, isRest }) =>
    [isRest && '...', name, isOptional && !fallback && '?', type && `: ${type}`, fallback && ` = ${fallback}`]
      .filter(Boolean)
      .join(''),
  );
  return `(${texts.join(', ')})`;
}
