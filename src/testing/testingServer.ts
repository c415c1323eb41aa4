import { app } from 'electron';
import type { ChannelDefinitions } from '../ipc/channelDefinitions.js';
import type { ChannelMetadataMap, CheckedMetadata } from '../ipc/channelMetadata.js';
import { messageOf } from '../ipc/envelope.js';
import { Harness } from './harness.js';
import { Guard } from './http/guard.js';
import { DEFAULT_PORT } from './http/listen.js';
import { Responder } from './http/responder.js';
import { serve } from './http/server.js';
import { operations } from './operations/index.js';
import type { RedactOptions } from './secrets/redactor.js';
import { readSettings } from './settings.js';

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

export interface TestingServer {
  port: number;
  url: string;
  close(): Promise<void>;
}

interface Shared {
  harness?: Harness;
  guard?: Guard;
  server?: Promise<TestingServer | undefined>;
}

const SHARED = Symbol.for('electron-dev-harness.server');

/**
 * Starts the harness, before or after `ready`. It never rejects: where it cannot start, it prints one line and
 * resolves to undefined. A second call adds its options to the server of the first.
 *
 * @example
 * if (!app.isPackaged) {
 *   const { startTestingServer } = await import('electron-dev-harness/testing');
 *   await startTestingServer({ channels, metadata });
 * }
 */
export async function startTestingServer<const Metadata extends object = ChannelMetadataMap>(
  options: TestingServerOptions<Metadata> = {},
): Promise<TestingServer | undefined> {
  try {
    requireDevelopment();
    const settings = readSettings(options, process.env);
    // On the global object, so that the `import` and `require` builds record each call once.
    const shared = ((globalThis as { [SHARED]?: Shared })[SHARED] ??= {});
    const harness = (shared.harness ??= new Harness());
    const guard = (shared.guard ??= new Guard());
    harness.configure(settings);
    guard.token = settings.token ?? guard.token;
    harness.observe();

    const forget = (): undefined => (shared.server = undefined);
    return await (shared.server ??= open(harness, guard, settings.port, forget).catch((error: unknown) => {
      sayNotStarted(error);
      return forget();
    }));
  } catch (error) {
    sayNotStarted(error);
    return undefined;
  }
}

async function open(
  harness: Harness,
  guard: Guard,
  chosenPort: number | undefined,
  onClose: () => void,
): Promise<TestingServer> {
  const { port, movedBy, close } = await serve(new Responder(harness, operations, guard), chosenPort);
  const url = `http://localhost:${port}`;
  const moved = movedBy ? ` (port ${DEFAULT_PORT} is held by ${movedBy})` : '';
  console.log('%s', `[dev-harness] ${app.getName()} is at ${url}${moved}`);
  return { port, url, close: () => close().then(onClose) };
}

/** `isPackaged` looks only at the executable's name, and `electron app.asar` is a default app, so it takes all three. */
function requireDevelopment(): void {
  if (!app) throw new Error("startTestingServer belongs in Electron's main process.");
  if (app.isPackaged || !process.defaultApp || /\.asar(?:[\\/]|$)/i.test(app.getAppPath())) {
    throw new Error('this is a packaged app.');
  }
}

function sayNotStarted(error: unknown): void {
  console.warn('%s', `[dev-harness] Not started: ${messageOf(error)}`);
}
