// Small pieces that several views share.
import { Fragment, type ComponentChildren, type VNode } from 'preact';
import type { Failure } from './api.js';
import type { Options, SetOptions } from './place.js';
import type { App } from './useApp.js';

export interface ViewProps {
  app: App;
  /** The chosen window, or none for the default one. */
  window?: string;
  /** The view's part of the address. */
  options: Options;
  set: SetOptions;
}

/** Of the whole app, and so said once, above all views. */
const GENERAL = 'unreachable frozen bad-token other-app app-starting startup-error app-exited main-blocked'.split(' ');

export function Problem({ failure, children }: { failure?: Failure; children?: ComponentChildren }): VNode | null {
  if (!failure) return null;
  return (
    <div class="problem" role="alert">
      <p>
        <strong class="bad">{failure.detail}</strong> <span class="advice">{failure.recovery}</span>
      </p>
      {children}
    </div>
  );
}

/** For what a view reads by itself. */
export function OwnProblem({ failure, app }: { failure?: Failure; app: App }): VNode {
  const isSaid = [...GENERAL, app.trouble?.reason].includes(failure?.reason ?? '');
  return <Problem failure={isSaid ? undefined : failure} />;
}

export const SourceProblems = ({ errors = {} }: { errors?: Record<string, Failure> }): VNode[] =>
  Object.entries(errors).map(([name, error]) => (
    <Problem key={name} failure={{ ...error, detail: `${name}: ${error.detail}` }} />
  ));

export const Empty = ({ children }: { children: ComponentChildren }): VNode => <p class="empty">{children}</p>;

/** Absent if there is nothing to put under the title. */
export function Section({ title, children }: { title: string; children: ComponentChildren }): VNode | null {
  if (![children].flat(2).some(Boolean)) return null;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

/** Those that have a value. */
export function Facts({ facts }: { facts: Record<string, ComponentChildren> }): VNode {
  const given = Object.entries(facts).filter(([, value]) => value);
  return (
    <dl>
      {given.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

interface ControlProps {
  label: string;
  value?: string;
  set(value: string): void;
}

/** Its value is `true` or empty, as in an address. */
export function Check({ label, value, set }: ControlProps): VNode {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={value === 'true'}
        onChange={(event) => set(event.currentTarget.checked ? 'true' : '')}
      />
      {label}
    </label>
  );
}

export type Choices = [value: string, label: string][];

export function Choice({ label, value = '', choices, set }: ControlProps & { choices: Choices }): VNode {
  // An address can name what is not on offer, and that must not pass for no choice.
  const all: Choices = choices.some(([key]) => key === value) ? choices : [...choices, [value, `${value} (not found)`]];
  return (
    <select aria-label={label} value={value} onChange={(event) => set(event.currentTarget.value)}>
      {all.map(([key, text]) => (
        <option key={key} value={key}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Search({ label, value = '', set, ...others }: ControlProps & Record<string, unknown>): VNode {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={value}
      onInput={(event) => set(event.currentTarget.value)}
      {...others}
    />
  );
}

/** `outer` and `inner` are shares of the track, from 0 to 1. */
export function Bar({ outer, inner, title }: { outer: number; inner: number; title: string }): VNode {
  const widthOf = (share: number): { width: string } => ({ width: `${Math.max(1, Math.min(100, 100 * share))}%` });
  return (
    <div class="track" title={title}>
      <div class="outer" style={widthOf(outer)} />
      <div class="inner" style={widthOf(inner)} />
    </div>
  );
}

/** Whether a text has every word of the search, in any case. */
export function wordsTest(search = ''): (text: string) => boolean {
  const words = search.toLowerCase().split(/\s+/);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

export const inMs = (ms = 0): string => `${ms < 10 ? Number(ms.toFixed(1)) || (ms ? '<0.1' : 0) : Math.round(ms)} ms`;

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const clockTime = (time: string | number): string => new Date(time).toTimeString().slice(0, 8);
