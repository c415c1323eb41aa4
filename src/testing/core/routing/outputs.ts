// The shape of each route's `data`, for OpenAPI and the client's types. Replies are not checked against these.
import { z } from 'zod';
import { CHANNEL_TYPES } from '../../../ipc/channelDefinitions.js';
import { LEVELS, SOURCES } from '../../features/logs/logBuffer.js';
import { ANOMALY_KINDS } from '../../features/ui/anomalies/kinds.js';

const [text, count, flag, any] = [z.string(), z.number(), z.boolean(), z.unknown()];
const [someText, someCount, someFlag, someValue] = [text.optional(), count.optional(), flag.optional(), any.optional()];
const fields = z.record(text, any);

const stats = z.object({
  calls: count,
  errors: count,
  errorRate: count,
  p50Ms: count.nullable(),
  p95Ms: count.nullable(),
  p99Ms: count.nullable(),
  maxMs: count.nullable(),
  lastError: text.nullable(),
  pending: someCount,
});

const channel = z.object({
  channel: text,
  type: z.enum(CHANNEL_TYPES),
  hasHandler: flag,
  description: someText,
  category: someText,
  args: someText,
  example: someText,
  prefer: someText,
  observedArgs: text.nullable(),
  source: text.nullable(),
  calledFrom: someText,
  declared: someFlag,
  windows: count.array().optional(),
  stats: stats.nullable(),
});

const window = z.object({
  id: count,
  type: z.enum(['window', 'view', 'webview']),
  url: text,
  title: text,
  visible: flag,
  default: flag,
  status: text,
  hasBridge: flag.nullable(),
  focused: flag,
  minimized: flag,
  bounds: z.object({ x: count, y: count, width: count, height: count }).nullable(),
  pid: count,
});

const traceEntry = z.object({
  seq: count,
  time: text,
  type: z.enum(CHANNEL_TYPES),
  channel: text,
  window: someCount,
  args: any.array(),
  result: someValue,
  error: someText,
  pending: someFlag,
  fault: someFlag,
  ms: someCount,
});

const logEntry = z.object({ seq: count, time: text, level: z.enum(LEVELS), source: z.enum(SOURCES), msg: text });

const page = (entry: z.ZodType): z.ZodType =>
  z.object({ entries: entry.array(), cursor: count, dropped: count, omitted: someCount, hint: someText });

const fault = z.object({
  channel: text,
  delayMs: someCount,
  fail: someValue,
  reply: someValue,
  times: someCount,
  left: someCount,
  holding: someCount,
  hits: count,
});

const logpoint = z.object({
  id: count,
  file: text,
  line: count,
  expression: text,
  process: z.enum(SOURCES),
  count,
  hits: z.object({ time: text, value: someValue, error: someValue }).array(),
});

const action = z.object({
  target: z.object({ selector: text, text: someText }).optional(),
  checked: someFlag,
  hint: someText,
  navigated: someFlag,
  closed: someFlag,
});

export const outputs = {
  any,
  fields,
  meta: z.looseObject({
    via: someText,
    window: someCount,
    ms: someCount,
    hint: someText,
    degraded: text.array().optional(),
    handlerFailed: someFlag,
    errors: z.object({ message: text, source: text, at: someText }).array().optional(),
    error: z.looseObject({ name: text, message: text, stack: someText }).optional(),
  }),
  effects: z.looseObject({
    logs: fields.array(),
    ipc: fields.array(),
    state: z.object({ path: text, before: someValue, after: someValue }).array(),
  }),
  index: z.object({ app: text, routes: z.object({ method: text, path: text, summary: text, curl: text }).array() }),
  health: z.object({
    name: text,
    version: text,
    appPath: text,
    pid: count,
    port: count,
    startedAt: text,
    electron: text,
    ready: flag,
    notReady: z.object({ reason: text, detail: text, recovery: text }).optional(),
    degraded: z.object({ feature: text, detail: text }).array().optional(),
    faults: fault.array().optional(),
  }),
  channels: z.object({
    count,
    described: count,
    invoke: count,
    send: count,
    receive: count,
    categories: text.array(),
    channels: channel.array(),
  }),
  channel: channel.extend({ inputSchema: fields.optional(), alsoTypes: text.array().optional() }),
  envelopes: z
    .object({
      ok: flag,
      data: someValue,
      code: someText,
      detail: someText,
      recovery: someText,
      reason: someText,
      mayHaveRun: someFlag,
      ran: someFlag,
      meta: fields.optional(),
    })
    .array(),
  receipt: z.object({ received: flag, returnValue: someValue }),
  stats: z.object({ handlers: z.record(text, stats), dropped: someCount }),
  doctor: z.object({ findings: z.object({ kind: text, channel: text, detail: text, recovery: text }).array() }),
  functions: z.object({ path: text, channel: someText, channels: text.array().optional() }).array(),
  window,
  windows: window.array(),
  logs: page(logEntry.loose()),
  trace: page(traceEntry),
  fault,
  faults: fault.array(),
  dialogs: z.object({
    open: fields.array(),
    queued: z.object({ method: text, answer: any, expiresInMs: count }).array(),
    recent: fields.array(),
  }),
  logpoint,
  logpoints: logpoint.array(),
  scopes: z.object({ scopes: z.object({ type: text, variables: fields }).array() }),
  quit: z.object({ quit: flag }),
  snapshot: z.object({ title: text, text, cut: someText, hint: someText }),
  anomalies: z.object({
    anomalies: z.object({ kind: z.enum(ANOMALY_KINDS), selector: text, detail: text }).array(),
    omitted: someCount,
  }),
  wait: traceEntry.partial().extend({ visible: someFlag, gone: someFlag, value: someValue }),
  action,
  fill: action.extend({ value: someText }),
  press: action.extend({ menu: text.array().optional() }),
  select: action.extend({ selected: z.object({ value: text, label: text }).array().optional() }),
  scroll: action.extend({
    position: z.object({ left: count, top: count, maxLeft: count, maxTop: count }).optional(),
  }),
  menu: z.object({ label: text, accelerator: someText, checked: someFlag, items: fields.array().optional() }).array(),
  menuClick: z.object({ path: text.array(), checked: someFlag }),
};
