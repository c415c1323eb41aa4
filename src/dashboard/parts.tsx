// Small pieces that several views share.
import type { ComponentChildren, VNode } from 'preact';
import type { Failure } from './api.js';

/** What each view is told of the app. */
export interface ViewProps {
  /** Changes when the app restarts. */
  run: string;
  /** The chosen window, or none for the default one. */
  window?: number;
}

/** The header already says when the app is away, wants a token or has been replaced. */
export function Problem({ failure }: { failure?: Failure }): VNode | null {
  if (!failure || ['unreachable', 'bad-token', 'other-app'].includes(failure.reason ?? '')) return null;
  return (
    <p class="problem" role="alert">
      <strong>{failure.detail}</strong> {failure.recovery}
    </p>
  );
}

export const Empty = ({ children }: { children: ComponentChildren }): VNode => <p class="empty">{children}</p>;

export function Check({ label, isOn, set }: { label: string; isOn: boolean; set(isOn: boolean): void }): VNode {
  return (
    <label class="check">
      <input type="checkbox" checked={isOn} onChange={(event) => set(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

interface ChoiceProps {
  label: string;
  value: string;
  options: [value: string, label: string][];
  set(value: string): void;
}

export function Choice({ label, value, options, set }: ChoiceProps): VNode {
  return (
    <select aria-label={label} value={value} onChange={(event) => set(event.currentTarget.value)}>
      {options.map(([key, text]) => (
        <option key={key} value={key}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Search({ label, value, set }: { label: string; value: string; set(value: string): void }): VNode {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={value}
      onInput={(event) => set(event.currentTarget.value)}
    />
  );
}

export const inMs = (ms: number): string => `${ms < 10 ? ms.toFixed(1) : Math.round(ms)} ms`;
