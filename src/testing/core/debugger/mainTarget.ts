import type { Protocol } from 'devtools-protocol';
import { app } from 'electron';
import { Session, url as inspectorUrl } from 'node:inspector/promises';
import { processStartedAt, readLocalMap, urlOf } from '../../../shared/sourceMapFiles.js';
import type { SendCommand } from '../pages/commands.js';
import { DebugTarget } from './debugTarget.js';
import { HIT_FUNCTION } from './hitFunction.js';
import { Script, type ScriptOrigin } from './script.js';

class MainTarget extends DebugTarget {
  private readonly session = new Session();
  readonly send = this.session.post.bind(this.session) as SendCommand;
  readonly window = undefined;

  constructor() {
    super();
    this.session.connect();
    this.session.on('Debugger.scriptParsed', ({ params }) =>
      this.addScript(params as Protocol.Debugger.ScriptParsedEvent),
    );
    this.session.on('Debugger.paused', ({ params }) => this.onPause(params as Protocol.Debugger.PausedEvent));
    this.session.on('HeapProfiler.addHeapSnapshotChunk', ({ params }) => this.emit('heapChunk', params.chunk));
    // Not a binding of the protocol's, which would lose the async context that tells whose hit it is.
    Object.defineProperty(globalThis, HIT_FUNCTION, {
      value: (hit: string) => this.emit('hit', hit),
      configurable: true,
    });
  }

  /** Only while exceptions are watched, when no pause is skipped. No later task would run, so it resumes at once. */
  private onPause(paused: Protocol.Debugger.PausedEvent): void {
    const isPersons = inspectorUrl() !== undefined && (paused.reason === 'step' || !!paused.hitBreakpoints?.length);
    if (this.takesException(paused) || !isPersons) this.send('Debugger.resume', {}).catch(() => {});
  }

  protected scriptOf(parsed: Protocol.Debugger.ScriptParsedEvent): Script | undefined {
    const { sourceMapURL } = parsed;
    const url = urlOf(parsed.url);
    const loadMap: ScriptOrigin['loadMap'] = async () =>
      sourceMapURL ? readLocalMap(url, sourceMapURL, processStartedAt(), app.getAppPath()) : undefined;
    return url ? new Script(parsed, { url, loadMap }) : undefined;
  }
}

let main: MainTarget | undefined;

export const mainTarget = (): DebugTarget => (main ??= new MainTarget());
