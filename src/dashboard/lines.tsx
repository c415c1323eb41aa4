// One line for each kind of entry, the same in a live list and in a call's effects.
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Json } from '../shared/values/json.js';
import { inMs } from './parts.js';
import type { Act, Change, Exchange, LogEntry, TraceEntry } from './replies.js';
import { preview, Tree } from './tree.js';

const LINE_LENGTH = 1000;
const OWN_LOG_FIELDS = ['seq', 'time', 'level', 'source', 'msg', 'window', 'times', 'firstTime'];

/** It opens to `inside`, or else to all of the entry. */
export function Row({
  entry,
  inside,
  children,
}: {
  entry: object;
  inside?: VNode;
  children: ComponentChildren;
}): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="row" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{children}</summary>
      {isOpen && <div class="inside">{inside ?? <Tree value={entry as Json} openDepth={2} />}</div>}
    </details>
  );
}

export function logLine(entry: LogEntry): VNode {
  const { level = 'info', source, msg = '', times } = entry;
  const fields = Object.entries(entry).filter(([key]) => !OWN_LOG_FIELDS.includes(key));
  return (
    <>
      <span class={`cell ${level}`}>{level}</span>
      <span class="cell muted origin">{source}</span>
      <span class="rest">
        {times && <span class="tag">{times}×</span>} {msg.slice(0, LINE_LENGTH)}{' '}
        {fields.length > 0 && <span class="muted">{preview(Object.fromEntries(fields) as Json)}</span>}
      </span>
    </>
  );
}

/** `isOver` says that its process has ended. */
function ending({ pending, fault, ms }: TraceEntry | Exchange, isOver?: boolean): VNode {
  return (
    <>
      {fault && <span class="warn">fault</span>}
      {pending && <span class="warn">{isOver ? 'cut off' : 'pending'}</span>}
      {!pending && ms !== undefined && <span class="muted">{inMs(ms)}</span>}
    </>
  );
}

export function traceLine(entry: TraceEntry, isOver?: boolean): VNode {
  const { type = 'invoke', channel, procedure, direction, args = [], result, error, handlerFailed } = entry;
  const outcome = error ?? (result === undefined ? undefined : preview(result));
  return (
    <>
      <span class="cell muted">
        {type} {direction}
      </span>
      <span class="rest">
        <b>
          {channel}
          {procedure && ` › ${procedure}`}
        </b>{' '}
        <span class="muted">({preview(args).slice(1, -1)})</span>
        {outcome && <span class={error !== undefined || handlerFailed ? 'bad' : undefined}> → {outcome}</span>}
      </span>
      {ending(entry, isOver)}
    </>
  );
}

export function exchangeLine(entry: Exchange, isOver?: boolean): VNode {
  const { process, method, type, url, status, error } = entry;
  const hasFailed = error !== undefined || (status ?? 0) >= 400;
  return (
    <>
      <span class={`cell ${hasFailed ? 'bad' : ''}`}>{status ?? (error && 'failed')}</span>
      <span class="cell muted origin">{process}</span>
      <span class="rest">
        <b>{method}</b> {url} {type && <span class="tag">{type}</span>} {error && <span class="bad">{error}</span>}
      </span>
      {ending(entry, isOver)}
    </>
  );
}

/** A file, a program or something native. The first of its texts says most, whatever its kind. */
export function actLine({ kind, op, error, ...fields }: Act): VNode {
  const [name = '', subject] = Object.entries(fields).find(([, value]) => typeof value === 'string') ?? [];
  delete fields[name];
  return (
    <>
      <span class="cell muted">{kind}</span>
      <span class="rest">
        {op && <b>{String(op)}</b>} {subject}{' '}
        {Object.keys(fields).length > 0 && <span class="muted">{preview(fields)}</span>}{' '}
        {error && <span class="bad">{String(error)}</span>}
      </span>
    </>
  );
}

export function changeLine({ path, before, after }: Change): VNode {
  return (
    <span class="rest">
      <b>{path}</b> <span class="muted">{before === undefined ? 'added' : preview(before)} →</span>{' '}
      {after === undefined ? <span class="muted">removed</span> : preview(after)}
    </span>
  );
}
