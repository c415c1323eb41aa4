// The fields of the routes' replies that the dashboard shows.
import type { ChannelType } from '../ipc/channelDefinitions.js';

export interface ChannelEntry extends Partial<
  Record<'description' | 'category' | 'args' | 'example' | 'prefer', string>
> {
  channel: string;
  type: ChannelType;
  hasHandler: boolean;
  observedArgs: string | null;
  source: string | null;
  stats: { calls: number; errors: number; p50Ms: number | null; p95Ms: number | null } | null;
}

export type WindowEntry = { id: number; title: string; status: string; default: boolean };
export type Anomaly = Record<'kind' | 'selector' | 'detail', string>;
