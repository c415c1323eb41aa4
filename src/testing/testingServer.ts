import type { ChannelDefinitions } from '../ipc/channelDefinitions.js';
import type { ChannelMetadataMap, CheckedMetadata } from '../ipc/channelMetadata.js';
import type { RedactOptions } from '../shared/settings.js';
import { sharedHost, type TestingServer } from './host.js';

export interface TestingServerOptions<Metadata = ChannelMetadataMap> {
  channels?: ChannelDefinitions;
  metadata?: Metadata & CheckedMetadata<Metadata>;
  /** `DEV_HARNESS_PORT` overrides it. 0 takes any free port. The default is 3010, or the next free one. */
  port?: number;
  /** Requires `Authorization: Bearer TOKEN`. `DEV_HARNESS_TOKEN` overrides it. */
  token?: string;
  /** The page's global that has `invoke` and `send`. The default is `api`. */
  bridge?: string;
  redact?: RedactOptions;
}

/**
 * Starts the harness, before or after `ready`. It never rejects: where it cannot start, it prints one line and
 * resolves to undefined. A second call, or one under `run`, adds its options to the server that is there.
 *
 * @example
 * if (!app.isPackaged) {
 *   const { startTestingServer } = await import('electron-dev-harness/testing');
 *   await startTestingServer({ channels, metadata });
 * }
 */
export function startTestingServer<const Metadata extends object = ChannelMetadataMap>(
  options: TestingServerOptions<Metadata> = {},
): Promise<TestingServer | undefined> {
  return sharedHost().start(options);
}
