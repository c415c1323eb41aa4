import { app } from 'electron';
import { messageOf } from '../ipc/envelope.js';
import type { RunIdentity } from '../shared/run/runProtocol.js';
import { readSettings, type Settings } from '../shared/settings.js';
import { allFeatures } from './allFeatures.js';
import { createCore, startCore } from './core/core.js';
import { degradationEvents } from './core/degradation.js';
import { makeRoomForListeners } from './core/listeners.js';
import { serve } from './http/server.js';

export interface TestingServer {
  port: number;
  url: string;
  close(): Promise<void>;
}

export type Say = (level: 'log' | 'warn', line: string) => void;

/** The `run` command that started this app. Its settings beat the app's own. */
interface Run {
  identity: RunIdentity;
  settings: Settings;
  say: Say;
}

export const printLine: Say = (level, line) => console[level]('%s', `[dev-harness] ${line}`);

/** An app that shows its first page later than this, or none, is not waited for. */
const FIRST_PAGE_PATIENCE_MS = 500;

const SHARED = Symbol.for('electron-dev-harness.server');

/** On the global object, so that `run`, the `import` build, the `require` build and a bundled copy are one harness. */
export const sharedHost = (): Host => ((globalThis as { [SHARED]?: Host })[SHARED] ??= new Host());

/** The one harness of this process, and its one server. */
class Host {
  private readonly core = createCore((line) => this.warn(line));
  private isObserving = false;
  private token?: string;
  private run?: Run;
  private server?: Promise<TestingServer | undefined>;
  /** True while the server is on a port that `run` picked, and that the app's own `port` option would beat. */
  private mayMove = false;
  private hasOpened = false;

  private readonly say: Say = (level, line) => (this.run?.say ?? printLine)(level, line);

  private readonly warn = (line: string): void => this.say('warn', line);

  /** For `startTestingServer`. */
  async start(options: unknown): Promise<TestingServer | undefined> {
    const settings = this.prepare(options);
    if (!settings) return undefined;
    const { port } = settings;
    if (this.mayMove && port !== undefined) this.server = this.server?.then((old) => this.move(old, port));
    this.mayMove = false;
    return (this.server ??= this.open(port));
  }

  /** For `run`. It watches at once, but listens only when the app has started: named itself, and given its options. */
  adopt(run: Run): boolean {
    this.run = run;
    const settings = this.prepare({});
    if (!settings) return false;
    void appHasStarted().then(() => {
      if (this.hasOpened) return;
      this.mayMove = settings.port === undefined;
      this.server = this.open(settings.port);
    });
    return true;
  }

  private prepare(options: unknown): Settings | undefined {
    try {
      requireDevelopment();
      const settings = readSettings(options, process.env);
      if (!this.isObserving) this.observe();
      for (const given of [settings, this.run?.settings]) if (given) this.core.settings.emit('given', given);
      this.token = settings.token ?? this.token;
      return { ...settings, port: this.run?.settings.port ?? settings.port };
    } catch (error) {
      this.warn(`${this.isObserving ? 'Options ignored' : 'Not started'}: ${messageOf(error)}`);
      return undefined;
    }
  }

  private observe(): void {
    this.isObserving = true;
    degradationEvents.on('lost', ({ feature, detail }) => this.warn(`Going on without "${feature}". ${detail}`));
    allFeatures.forEach(this.core.get);
    startCore(this.core, this.run !== undefined && !app.isReady());
  }

  private async move(old: TestingServer | undefined, port: number): Promise<TestingServer | undefined> {
    if (old && (port === 0 || port === old.port)) return old;
    await old?.close();
    return (this.server = this.open(port));
  }

  private async open(chosenPort: number | undefined): Promise<TestingServer | undefined> {
    this.hasOpened = true;
    const forget = (): undefined => (this.server = undefined);
    try {
      const { port, moved, close } = await serve(this.core, {
        chosenPort,
        run: this.run?.identity,
        token: () => this.token,
        warn: this.warn,
      });
      const url = `http://localhost:${port}`;

      this.say('log', `${app.getName()} is at ${url}${moved ? ` (${moved})` : ''}`);
      return { port, url, close: () => close().then(forget) };
    } catch (error) {
      this.warn(`Not started: ${messageOf(error)}`);
      return forget();
    }
  }
}

/** `isPackaged` looks only at the executable's name, and `electron app.asar` is a default app, so it takes all three. */
function requireDevelopment(): void {
  if (!app) throw new Error("startTestingServer belongs in Electron's main process.");
  if (app.isPackaged || !process.defaultApp || /\.asar(?:[\\/]|$)/i.test(app.getAppPath()))
    throw new Error('this is a packaged app.');
}

function appHasStarted(): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  makeRoomForListeners(app, 1);
  app.once('web-contents-created', (_event, contents) => contents.once('did-stop-loading', resolve));
  void app.whenReady().then(() => setTimeout(resolve, FIRST_PAGE_PATIENCE_MS));
  return promise;
}
