import type { Category, Channel } from './register.js';

export interface ChannelMetadata {
  description?: string;
  category?: Category;
  /** The arguments as a reader should see them, such as `{ id: string }`. */
  args?: string;
  /** A request body that works, as a value or as JSON text. An array is the list of arguments. */
  example?: unknown;
  /** A channel that callers should use instead of this one. */
  prefer?: Channel;
  /**
   * Where a channel that carries many operations has the name of each: an argument's index such as `0`, or a path such as
   * `'0.method'`. `false` says that it has none. Without this, the harness goes by the look of the arguments.
   */
  procedure?: number | string | boolean;
}

export type ChannelMetadataMap = { [Name in Channel]?: ChannelMetadata };

/**
 * Describes some or all of an app's channels, and type-checks names and categories where they are written.
 *
 * @example
 * export const metadata = defineMetadata({
 *   'store:getState': { description: 'The whole store.', category: 'store' },
 * });
 */
export function defineMetadata(metadata: ChannelMetadataMap): ChannelMetadataMap {
  return metadata;
}

/** Checks a map that was written as a plain object. Its values have widened to `string`, so those pass. */
export type CheckedMetadata<Given> = {
  [Name in keyof Given]: Name extends Channel ? CheckedEntry<Given[Name]> : never;
};

type CheckedEntry<Entry> = {
  [Field in keyof Entry]: Field extends keyof ChannelMetadata
    ? string extends Entry[Field]
      ? Entry[Field]
      : ChannelMetadata[Field]
    : never;
};
