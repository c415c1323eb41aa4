import { z } from 'zod';
import type { Words } from '../../../shared/advice.js';
import { gapsField, whereFields } from '../recording/outputs.js';

const processUse = z.object({
  ...whereFields,
  sharedWith: z.number().array().optional(),
  heapKb: z.number(),
  buffersKb: z.number().optional(),
  nodes: z.number().optional(),
  domListeners: z.number().optional(),
  ipcListeners: z.number().optional(),
});

const listenerGroup = z.object({
  channel: z.string(),
  channels: z.number().optional(),
  ...whereFields,
  count: z.number(),
  at: z.string().optional(),
  via: z.string().optional(),
});

const growth = z.object({
  seconds: z.number(),
  windows: z.number().optional(),
  processes: processUse.extend({ reloaded: z.literal(true).optional() }).array(),
  listeners: listenerGroup.array(),
  omitted: z.number().optional(),
});

export const memoryOutput = z.object({
  windows: z.number(),
  processes: processUse.array(),
  listeners: listenerGroup.array(),
  omitted: z.number().optional(),
  growth: growth.optional(),
  file: z.string().optional(),
  gaps: gapsField,
});

export type ProcessUse = z.output<typeof processUse>;
/** Listeners of one channel that were added at one place. */
export type ListenerGroup = z.output<typeof listenerGroup>;
export type Growth = z.output<typeof growth>;

export interface Reading {
  takenAt: number;
  windows: number;
  processes: ProcessUse[];
  listeners: ListenerGroup[];
  /** The pages whose listeners are known, and the number of each one's document. */
  listenersOf: Set<number | undefined>;
  documents: Map<number | undefined, number>;
  gaps: Words[];
}
