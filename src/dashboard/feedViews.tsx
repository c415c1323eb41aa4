// The logs and the trace, live.
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Json, JsonObject } from '../shared/values/json.js';
import type { Query } from './api.js';
import { FEED_LENGTH, useFeed, type Entry } from './hooks.js';
import { Check, Choice, Empty, inMs, Problem, Search, type ViewProps } from './parts.js';
import { preview, Tree } from './tree.js';

const FOLLOW_MARGIN = 30;
const LINE_LENGTH = 400;

type Timed = Entry & { time: string };

interface FeedProps<Item> {
  path: string;
  query: Query;
  run: string;
  label: string;
  line(entry: Item): VNode;
  children: ComponentChildren;
}

function Feed<Item extends Timed>({ path, query, run, label, line, children }: FeedProps<Item>): VNode {
  const [isPaused, setPaused] = useState(false);
  const { entries, hasOlder, failure } = useFeed<Item>(path, query, isPaused, run);
  const scroller = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(true);
  useLayoutEffect(() => {
    if (isFollowing.current) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  }, [entries]);

  return (
    <section class="column">
      <div class="bar">
        {children}
        <Check label="Pause" isOn={isPaused} set={setPaused} />
      </div>
      <Problem failure={failure} />
      <div
        ref={scroller}
        class="scroller feed"
        role="log"
        aria-live="off"
        aria-label={label}
        tabIndex={0}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
          (isFollowing.current = scrollHeight - scrollTop - clientHeight < FOLLOW_MARGIN)
        }
      >
        {entries.length === 0 && <Empty>Nothing yet.</Empty>}
        {hasOlder && <Empty>These are the newest {FEED_LENGTH}. A filter finds older ones.</Empty>}
        {entries.map((entry) => (
          <Line key={entry.seq} entry={entry} line={line} />
        ))}
      </div>
    </section>
  );
}

function Line<Item extends Timed>({ entry, line }: { entry: Item; line(entry: Item): VNode }): VNode {
  const [isOpen, setOpen] = useState(false);
  return useMemo(
    () => (
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>
          <time class="muted">{new Date(entry.time).toTimeString().slice(0, 8) + entry.time.slice(19, 23)}</time>
          {line(entry)}
        </summary>
        {isOpen && <Tree value={entry as unknown as Json} openDepth={2} />}
      </details>
    ),
    [entry, isOpen],
  );
}

type LogEntry = Timed & JsonObject & { level: string; source: string; msg: string; times?: number };

const OWN_FIELDS = ['seq', 'time', 'level', 'source', 'msg', 'window', 'times', 'firstTime'];
const LEVELS = ['debug', 'info', 'warn', 'error'].map((level): [string, string] => [level, `${level} and above`]);

function logLine(entry: LogEntry): VNode {
  const fields = Object.entries(entry).filter(([key]) => !OWN_FIELDS.includes(key));
  return (
    <>
      <span class={`cell ${entry.level}`}>{entry.level}</span>
      <span class="cell muted">{entry.source}</span>
      <span class="rest">
        {entry.times && <span class="tag">{entry.times}×</span>} {entry.msg.slice(0, LINE_LENGTH)}{' '}
        {fields.length > 0 && <span class="muted">{preview(Object.fromEntries(fields) as Json)}</span>}
      </span>
    </>
  );
}

export function LogsView({ run }: ViewProps): VNode {
  const [search, setSearch] = useState('');
  const [level, setLevel] = useState('');
  const [source, setSource] = useState('');
  return (
    <Feed path="/dev/logs" query={{ search, level, source }} run={run} label="Logs" line={logLine}>
      <Search label="Search logs" value={search} set={setSearch} />
      <Choice label="Level" value={level} options={[['', 'All levels'], ...LEVELS]} set={setLevel} />
      <Choice
        label="Source"
        value={source}
        options={[
          ['', 'All sources'],
          ['main', 'Main'],
          ['renderer', 'Pages'],
          ['utility', 'Utility processes'],
          ['worker', 'Workers'],
          ['command', 'The dev command'],
        ]}
        set={setSource}
      />
    </Feed>
  );
}

type TraceEntry = Timed &
  Partial<Record<'procedure' | 'direction' | 'error', string>> & {
    type: string;
    channel: string;
    args: Json[];
    result?: Json;
    ms?: number;
  };

function traceLine({ type, channel, procedure, direction, args, result, error, pending, ms }: TraceEntry): VNode {
  const hasFailed = error !== undefined || (result as JsonObject | undefined)?.ok === false;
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
        {outcome && <span class={hasFailed ? 'bad' : undefined}> → {outcome}</span>}
      </span>
      <span class={pending ? 'warn' : 'muted'}>{pending ? 'pending' : ms !== undefined && inMs(ms)}</span>
    </>
  );
}

export function TraceView({ run }: ViewProps): VNode {
  const [channel, setChannel] = useState('');
  const [errors, setErrors] = useState(false);
  const query = { channel: channel.trim() && `${channel.trim().replace(/\*$/, '')}*`, errors };
  return (
    <Feed path="/ipc/trace" query={query} run={run} label="Trace" line={traceLine}>
      <Search label="Channel starts with" value={channel} set={setChannel} />
      <Check label="Errors only" isOn={errors} set={setErrors} />
    </Feed>
  );
}
