import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { clip, isJsonObject, type Json } from '../shared/values/json.js';

const PAGE_LENGTH = 100;
const PREVIEW_LENGTH = 120;
const MAX_TEXT_LENGTH = 20_000;

type Part = [name: string, value: Json];

export function partsOf(value: Json): Part[] | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  if (!isJsonObject(value) || value.$js === undefined) return Object.entries(value);
  if (value.$js === 'Map' && Array.isArray(value.value)) {
    return value.value.map((pair) => (Array.isArray(pair) ? [preview(pair[0] ?? null), pair[1] ?? null] : ['…', pair]));
  }
  const { $js: tag, ...fields } = value;
  return tag === 'Error' ? Object.entries(fields) : fields.value === undefined ? undefined : partsOf(fields.value);
}

/** One line, without reading more of the value than that takes. */
export function preview(value: Json, room = PREVIEW_LENGTH): string {
  if (typeof value === 'string')
    return JSON.stringify(value.length > room ? `${value.slice(0, Math.max(room, 10))}…` : value);
  if (typeof value !== 'object' || value === null) return String(value);
  const tag = isJsonObject(value) && typeof value.$js === 'string' ? value.$js : '';
  const parts = partsOf(value);
  const inner = isJsonObject(value) ? value.value : undefined;
  if (!parts) return inner === undefined ? tag : `${tag} ${String(inner).slice(0, PREVIEW_LENGTH)}`;

  const isList = Array.isArray(value) || tag === 'Set';
  let text = '';
  for (const [name, part] of parts) {
    text += text && ', ';
    if (text.length >= room) {
      text += '…';
      break;
    }
    text += (isList ? '' : `${name}: `) + preview(part, room - text.length - 10);
  }
  return `${tag && `${tag} `}${isList ? `[${text}]` : `{${text}}`}`;
}

/** A branch is drawn only once it is open, and a long one a page at a time. */
export function Tree({ value, openDepth = 0 }: { value: Json; openDepth?: number }): VNode {
  const [shown, setShown] = useState(PAGE_LENGTH);
  const parts = partsOf(value) ?? [['value', value]];
  return (
    <div class="tree">
      {parts.slice(0, shown).map(([name, part]) => (
        <Branch key={name} name={name} value={part} openDepth={openDepth} />
      ))}
      {parts.length > shown && (
        <button class="quiet" onClick={() => setShown(shown * 2)}>
          Show more of {parts.length}
        </button>
      )}
    </div>
  );
}

function Branch({ name, value, openDepth }: { name: string; value: Json; openDepth: number }): VNode {
  const [isOpen, setOpen] = useState(openDepth > 0);
  const key = <span class="key">{name}</span>;
  if (!partsOf(value)?.length) {
    return (
      <div class="leaf">
        {key}{' '}
        <span class={typeof value}>
          {typeof value === 'string' ? `"${clip(value, MAX_TEXT_LENGTH)}"` : preview(value)}
        </span>
      </div>
    );
  }
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {key} {!isOpen && <span class="muted">{preview(value)}</span>}
      </summary>
      {isOpen && <Tree value={value} openDepth={openDepth - 1} />}
    </details>
  );
}
