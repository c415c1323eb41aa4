// The fields of the routes' replies that the dashboard shows. A reply leaves out what is empty or has its default.
import type { ChannelType } from '../ipc/channelDefinitions.js';
import type { Json, JsonObject } from '../shared/values/json.js';
import type { Failure } from './api.js';

type Texts<Name extends string> = Partial<Record<Name, string>>;
type Numbers<Name extends string> = Partial<Record<Name, number>>;

export type Stats = Numbers<'calls' | 'errors'> & { p50Ms?: number | null; p95Ms?: number | null };

export interface ChannelEntry extends Texts<'description' | 'signature' | 'category' | 'args' | 'example' | 'prefer'> {
  channel: string;
  type: ChannelType;
  hasHandler?: boolean;
  reads?: string[];
  observedArgs?: string | null;
  source?: string | null;
  stats?: Stats | null;
}

/** The reply for one channel. */
export interface ChannelDetails extends ChannelEntry, Texts<'code' | 'definedAt'> {
  types?: Record<string, string>;
  procedures?: { name: string; stats?: Stats }[];
}

export type WindowEntry = Texts<'title' | 'url' | 'type' | 'status'> & { id: number; default?: boolean };
export type Anomaly = Record<'kind' | 'selector' | 'detail', string>;

/** Of a list that grows. */
export type Entry = { seq: number; time: string; firstTime?: string; pending?: boolean };
export type LogEntry = Entry & Texts<'level' | 'source' | 'msg'> & Numbers<'times'>;
export type TraceEntry = Entry &
  Texts<'type' | 'procedure' | 'direction' | 'error'> &
  Numbers<'ms'> & { channel: string; args?: Json[]; result?: Json; fault?: boolean; handlerFailed?: boolean };
export type Exchange = Entry &
  Texts<'process' | 'method' | 'type' | 'error'> &
  Numbers<'status' | 'ms'> & { url: string; fault?: boolean };
export type Message = Texts<'omitted'> & Numbers<'bytes'> & { headers?: Record<string, string>; body?: Json };

export type Change = { path: string; before?: Json; after?: Json };
export type Act = JsonObject & { kind: string };

export interface Effects {
  logs?: LogEntry[];
  ipc?: TraceEntry[];
  io?: Act[];
  native?: Act[];
  state?: Change[];
  ui?: { added?: string[]; removed?: string[] };
  errors?: Record<string, Failure>;
  omitted?: Record<string, number>;
  hint?: string;
}

export interface Profile extends Numbers<'ms' | 'waitingMs' | 'harnessMs'>, Texts<'file'> {
  top?: (Texts<'at' | 'process' | 'mostlyIn'> & Numbers<'selfMs' | 'totalMs' | 'window'> & { name: string })[];
  page?: Numbers<'layoutMs' | 'paintMs' | 'longTasks' | 'longestTaskMs'>;
  gaps?: string[];
}

export type Uncaught = Texts<'message' | 'source' | 'at' | 'time'>;

export interface CallMeta extends Numbers<'ms'>, Texts<'hint'> {
  handlerFailed?: true;
  error?: Texts<'stack'>;
  errors?: Uncaught[];
  stale?: string[];
  dialogs?: Texts<'method' | 'title' | 'message' | 'outcome' | 'hint'>[];
  fault?: Json;
  networkFault?: Json;
}

export type Fault = JsonObject & Texts<'channel' | 'procedure' | 'url' | 'method'>;

export interface Health extends Texts<'name' | 'version' | 'appPath' | 'startedAt' | 'electron'>, Numbers<'pid'> {
  previous?: Texts<'endedAt' | 'signal'> & Numbers<'code'> & { wasBlocked?: boolean };
  errors?: { count: number; newest: Uncaught };
  stale?: string[];
  warnings?: string[];
  degraded?: { feature: string; detail: string }[];
  faults?: Fault[];
  networkFaults?: Fault[];
}
