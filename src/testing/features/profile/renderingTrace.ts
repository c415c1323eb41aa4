// Layout, paint and long tasks, which V8's profiler sees only as time outside JavaScript.
import type { Protocol } from 'devtools-protocol';
import type { Page } from '../../core/pages/page.js';
import type { RecordedProcess } from '../recording/recordedProcess.js';
import type { Span } from './spans.js';

const CATEGORIES = ['devtools.timeline', 'disabled-by-default-devtools.timeline'];
const LONG_TASK_MICROSECONDS = 50_000;

export type Rendering = Record<'layout' | 'paint' | 'longTasks', Span[]>;

const KINDS = new Map<string, keyof Rendering>([
  ['UpdateLayoutTree', 'layout'],
  ['Layout', 'layout'],
  ['PrePaint', 'paint'],
  ['Paint', 'paint'],
  ['Layerize', 'paint'],
  ['Commit', 'paint'],
  ['RunTask', 'longTasks'],
]);

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  ts: number;
  dur?: number;
  args?: { name?: string };
}

/** Chromium's own trace of one renderer's main thread. */
export class RenderingTrace {
  private started?: Promise<unknown>;

  constructor(private readonly process: RecordedProcess) {}

  start(): Promise<unknown> {
    const traceConfig = { includedCategories: CATEGORIES, excludedCategories: ['*'] };
    return (this.started = this.process.send('Tracing.start', { transferMode: 'ReportEvents', traceConfig }));
  }

  async stop(): Promise<Rendering> {
    const { send, lost, pages } = this.process;
    const { devtools } = pages[0] as Page;
    // Chromium does not end a trace that is still starting.
    await this.started;
    const events: TraceEvent[] = [];
    const mainThreads = new Set<string>();
    const collect = ({ value }: Protocol.Tracing.DataCollectedEvent): void => {
      for (const event of value as TraceEvent[]) {
        const { name, dur = 0, args } = event;
        if (args?.name === 'CrRendererMain') mainThreads.add(threadOf(event));
        if (KINDS.has(name) && (name !== 'RunTask' || dur >= LONG_TASK_MICROSECONDS)) events.push(event);
      }
    };
    const { promise: completed, resolve: complete } = Promise.withResolvers<unknown>();
    devtools.on('Tracing.dataCollected', collect).on('Tracing.tracingComplete', complete);
    try {
      await Promise.race([Promise.all([send('Tracing.end'), completed]), lost]);
    } finally {
      devtools.off('Tracing.dataCollected', collect).off('Tracing.tracingComplete', complete);
    }
    if (mainThreads.size === 0) throw new Error('The trace has no renderer.');
    const rendering: Rendering = { layout: [], paint: [], longTasks: [] };
    for (const event of events) {
      const { name, ts, dur = 0 } = event;
      if (mainThreads.has(threadOf(event)))
        rendering[KINDS.get(name) as keyof Rendering].push({ from: ts, to: ts + dur });
    }
    return rendering;
  }
}

const threadOf = ({ pid, tid }: TraceEvent): string => `${pid} ${tid}`;
