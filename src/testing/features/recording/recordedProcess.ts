import type { ProcessName } from '../../../shared/processes.js';
import type { DebugTarget } from '../../core/debugger/debugTarget.js';
import { mainTarget } from '../../core/debugger/mainTarget.js';
import { pageTarget } from '../../core/debugger/pageTarget.js';
import type { Script } from '../../core/debugger/script.js';
import type { SendCommand } from '../../core/pages/commands.js';
import type { Page } from '../../core/pages/page.js';
import { appScript, type AppScript } from './appScripts.js';

/** Where some code ran. `window` is left out for the request's own page. */
export interface Where {
  process: ProcessName;
  window?: number;
}

/** The main process, or a renderer with its pages, for the length of one recording. V8 measures each as a whole. */
export class RecordedProcess {
  readonly targets: DebugTarget[];
  /** The one that takes the commands for all. */
  readonly lead: DebugTarget;
  /** By id. Those of an earlier document stay. */
  readonly scripts = new Map<string, AppScript>();
  /** Resolves when `isLost` turns true. */
  readonly lost: Promise<undefined>;
  private readonly noteLoss: (nothing: undefined) => void;
  private readonly documents: number[];
  private readonly processId?: number;
  private readonly lostTargets = new Set<DebugTarget>();
  private ending: Promise<unknown> = Promise.resolve();
  private readonly undo: (() => void)[] = [];

  /** No `pages` means the main process. */
  constructor(
    readonly pages: Page[],
    private readonly ownWindow?: number,
  ) {
    this.targets = pages.length > 0 ? pages.map(pageTarget) : [mainTarget()];
    this.lead = this.targets[0] as DebugTarget;
    ({ promise: this.lost, resolve: this.noteLoss } = Promise.withResolvers<undefined>());
    this.processId = pages[0]?.contents.getProcessId();
    this.documents = pages.map(({ document }) => document);
  }

  /** As the subject of a sentence. */
  get name(): string {
    return this.pages.length > 0 ? `Window ${this.pages.map(({ id }) => id).join(' and ')}` : 'The main process';
  }

  /** The lead's session has ended, and with that all that was on. */
  get isLost(): boolean {
    return this.lostTargets.has(this.lead);
  }

  get hasNavigated(): boolean {
    return this.pages.some(({ document }, index) => document !== this.documents[index]);
  }

  /** Sends to the lead, unless its session has ended: a command would open a new one, which a hung page must not get. */
  readonly send: SendCommand = (...command) =>
    this.isLost ? Promise.reject(new Error('The session has ended.')) : this.lead.send(...command);

  /** Those that can still take commands. */
  get liveTargets(): DebugTarget[] {
    return this.targets.filter((target) => !this.lostTargets.has(target));
  }

  where({ window }: DebugTarget = this.lead): Where {
    return {
      process: window === undefined ? 'main' : 'renderer',
      window: window === this.ownWindow ? undefined : window,
    };
  }

  /** Turns the debugger on, which tells what scripts there are. */
  async open(): Promise<void> {
    await Promise.all(this.targets.map((target, index) => this.follow(target, this.pages[index])));
  }

  scriptsRead(): Promise<unknown> {
    return Promise.all(Array.from(this.scripts.values(), ({ read }) => read));
  }

  /** A page that has moved to another process has left its scripts behind, and that one gives their ids to others. */
  forgetScriptsLeftBehind(): void {
    const hasMoved = ({ contents }: Page): boolean =>
      contents.isDestroyed() || contents.getProcessId() !== this.processId;
    if (!this.pages.slice(0, 1).some(hasMoved)) return;
    for (const [id, { script }] of this.scripts) if (this.lead.scripts.get(id) !== script) this.scripts.delete(id);
  }

  /** Keeps the debugger on until this has ended: a pause may be on its way, which someone has to end. */
  holdFor<Result>(work: Promise<Result>): Promise<Result> {
    this.ending = Promise.race([work, this.lost]).catch(() => {});
    return work;
  }

  close(): void {
    void this.ending.then(() => this.undo.splice(0).forEach((undo) => undo()));
  }

  private follow(target: DebugTarget, page?: Page): Promise<void> {
    const add = (script: Script): void => void this.scripts.set(script.id, appScript(script, target, page));
    const lose = (): void => {
      this.lostTargets.add(target);
      if (this.isLost) this.noteLoss(undefined);
    };
    target.scripts.forEach(add);
    target.on('script', add).on('reset', lose);
    this.undo.push(() => target.off('script', add).off('reset', lose).release());
    return target.hold();
  }
}
