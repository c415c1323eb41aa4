import { app } from 'electron';
import { syncBuiltinESMExports } from 'node:module';
import { messageOf } from '../ipc/envelope.js';
import type { RunLink } from '../shared/gateway/protocol.js';
import { printLine, type Say } from '../shared/printLine.js';
import { readSettings, type Settings } from '../shared/settings.js';
import { allFeatures } from './allFeatures.js';
import { createCore, startCore } from './core/core.js';
import { degradationEvents } from './core/degradation.js';
import { makeRoomForListeners } from './core/listeners.js';
import { HarnessServer } from './http/server.js';

export interface TestingServer {
  port: number;
  url: string;
  close(): Promise<void>;
}

/** The `run` command that started this app. Its settings beat the app's own. */
interface Run {
  /** Undefined if it has ended. */
  connect?: () => RunLink;
  lastPort?: number;
  /** Asked when it is lost. */
  wasKilled(): boolean;
  settings: Settings;
  say: Say;
}

/** An app that shows its first page later than this, or none, is not waited for. */
const FIRST_PAGE_PATIENCE_MS = 500;

const SHARED = Symbol.for('electron-dev-harness.server');

/** On the global object, so that `run`, the `import` build, the `require` build and a bundled copy are one harness. */
export const sharedHost = (): Host => ((globalThis as { [SHARED]?: Host })[SHARED] ??= new Host());

/** The one harness of this process, and its one server. */
class Host {
  private readonly core = createCore((line) => this.warn(line));
  private harness?: HarnessServer;
  private run?: Run;
  private server?: Promise<TestingServer | undefined>;
  /** True while the server is on a port that `run` picked, and that the app's own `port` option would beat. */
  private mayMove = false;
  private hasOpened = false;

  private readonly say: Say = (level, line) => (this.run?.say ?? printLine)(level, line);

  private readonly warn = (line: string): void => this.say('warn', line);

  get port(): number | undefined {
    return this.harness?.port;
  }

  /** For `startTestingServer`. */
  async start(options: unknown): Promise<TestingServer | undefined> {
    const settings = this.prepare(options);
    if (!settings) return undefined;
    const { port } = settings;
    if (this.mayMove && port !== undefined) this.server = this.server?.then((old) => this.move(old, port));
    this.mayMove = false;
    return (this.server ??= this.open(port));
  }

  /** For `run`. It watches at once, but takes requests only when the app has started: named itself, and given its options. */
  adopt(run: Run): boolean {
    this.run = run;
    const settings = this.prepare({});
    if (!settings) return false;
    if (run.connect) this.harness?.useRun(run.connect(), () => !run.wasKilled());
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
      if (!this.harness) this.observe();
      for (const given of [settings, this.run?.settings]) if (given) this.core.settings.emit('given', given);
      return { ...settings, port: this.run?.settings.port ?? settings.port };
    } catch (error) {
      this.warn(`${this.harness ? 'Options ignored' : 'Not started'}: ${messageOf(error)}`);
      return undefined;
    }
  }

  private observe(): void {
    this.harness = new HarnessServer(this.core, this.say);
    degradationEvents.on('lost', ({ feature, detail }) => this.warn(`Going on without "${feature}". ${detail}`));
    allFeatures.forEach(this.core.get);
    // Once for all the functions of Node's that have just been replaced.
    syncBuiltinESMExports();
    startCore(this.core, this.run !== undefined && !app.isReady());
  }

  private async move(old: TestingServer | undefined, port: number): Promise<TestingServer | undefined> {
    if (old && (port === 0 || port === old.port)) return old;
    return (this.server = this.open(port));
  }

  private async open(chosenPort: number | undefined): Promise<TestingServer | undefined> {
    this.hasOpened = true;
    const forget = (): undefined => (this.server = undefined);
    const harness = this.harness as HarnessServer;
    const port = await harness.open({ chosenPort, lastPort: this.run?.lastPort });
    return port ? { port, url: `http://localhost:${port}`, close: () => harness.close().then(forget) } : forget();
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
