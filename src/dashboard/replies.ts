// The fields of the routes' replies that the dashboard shows.
import type { ChannelType } from '../ipc/channelDefinitions.js';

export interface ChannelEntry extends Partial<
  Record<'description' | 'signature' | 'category' | 'args' | 'example' | 'prefer', string>
> {
  channel: string;
  type: ChannelType;
  hasHandler: boolean;
  reads?: string[];
  observedArgs: string | null;
  source: string | null;
  stats: Stats | null;
}

type Stats = { calls: number; errors: number; p50Ms: number | null; p95Ms: number | null };

/** What the reply for one channel has besides. */
export interface ChannelDetails {
  type: ChannelType;
  types?: Record<string, string>;
  code?: string;
  definedAt?: string;
  procedures?: { name: string; stats: Stats }[];
}

export type WindowEntry = { id: number; title: string; status: string; default: boolean };
export type Anomaly = Record<'kind' | 'selector' | 'detail', string>;
