import { advice, option, type Advice } from '../../../shared/advice.js';
import { GLANCE_BYTES } from '../../../shared/entryPage.js';
import { unlessEmpty } from '../../../shared/values/json.js';
import { bytesOf } from '../../../shared/values/shrink.js';
import { integer } from '../../core/routing/inputs.js';
import type { Listed, Listing } from './listing.js';
import type { ChannelEntry } from './outputs.js';

const ENTRIES_BYTES = 15_000;
/** A name is a tenth of an entry, and often all that a caller is looking for. */
const NAMES_BYTES = 4000;
/** For the counts, the categories and the hint. */
const ENVELOPE_BYTES = 500;
const LEAST_FOR_ENTRIES = 500;

export const pageOptions = {
  limit: integer(0).optional().describe('How many entries, in place of as many as fit.'),
  offset: integer(0).default(0).describe('How many to skip.'),
};

interface ListPage {
  channels: ChannelEntry[];
  omitted?: number;
  more?: string[];
  hint?: Advice;
}

export function pageOf(
  listing: Listing,
  all: Listed[],
  { offset, limit, isGlance }: { offset: number; limit?: number; isGlance?: boolean },
): ListPage {
  const entryOf = (name: Listed): ChannelEntry => listing.entryOf(name);
  const wanted = all.slice(offset);
  const room = isGlance ? roomInGlance(wanted, entryOf) : { entries: ENTRIES_BYTES, names: NAMES_BYTES };
  const channels = limit === undefined ? fitting(wanted, entryOf, room.entries) : wanted.slice(0, limit).map(entryOf);
  const others = wanted.slice(channels.length);
  if (others.length === 0) return { channels };
  const next = option('offset', offset + channels.length);
  return {
    channels,
    omitted: others.length,
    more: limit === undefined ? unlessEmpty(fitting(others, nameOf, room.names)) : undefined,
    hint: advice`Narrow the list with ${option('search', 'WORDS')}, go on with ${next}, or get all with ${option('limit', wanted.length)}.`,
  };
}

const nameOf = ({ channel }: Listed): string => channel;

/** Unless all entries fit, the names come first. */
function roomInGlance(wanted: Listed[], entryOf: (name: Listed) => ChannelEntry): { entries: number; names: number } {
  const room = GLANCE_BYTES - ENVELOPE_BYTES;
  if (fitting(wanted, entryOf, room).length === wanted.length) return { entries: room, names: 0 };
  const names = Math.min(bytesOf(wanted.map(nameOf)), room - LEAST_FOR_ENTRIES);
  return { entries: room - names, names };
}

/** At least one, so that a caller who goes on always gets further. */
function fitting<Shown>(names: Listed[], show: (name: Listed) => Shown, bytes: number): Shown[] {
  const shown: Shown[] = [];
  for (const name of names) {
    const item = show(name);
    bytes -= Buffer.byteLength(JSON.stringify(item)) + 1;
    if (bytes < 0 && shown.length > 0) break;
    shown.push(item);
  }
  return shown;
}
