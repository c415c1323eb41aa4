import { basename } from 'node:path';
import { Script as Compiled } from 'node:vm';
import { z } from 'zod';
import { messageOf } from '../../../ipc/envelope.js';
import { advice, mention, TIMEOUT } from '../../../shared/advice.js';
import type { Deadline } from '../../../shared/deadline.js';
import { invalid, notFound, overLimit, timedOut, type Failure } from '../../../shared/failure.js';
import { perObject } from '../../../shared/perObject.js';
import { jsonIn } from '../../../shared/values/json.js';
import type { Core } from '../../core/feature.js';
import type { Page } from '../../core/pages/page.js';
import type { Target } from '../../core/pages/pages.js';
import { integer, text } from '../../core/routing/inputs.js';
import { logsFeature } from '../logs/setup.js';
import { Breakpoints } from './breakpoints.js';
import { builtExpressions } from './builtExpression.js';
import type { DebugTarget } from '../../core/debugger/debugTarget.js';
import { findFile } from './findFile.js';
import { distanceOf, findLocations, type Found } from './findLocations.js';
import { Logpoint } from './logpoint.js';
import type { Hit } from './logpointProtocol.js';
import { mainTarget } from '../../core/debugger/mainTarget.js';
import { pageTarget } from '../../core/debugger/pageTarget.js';
import type { Script } from '../../core/debugger/script.js';

export const logpointSpec = z.object({
  file: text().describe('Any unique end of a path, in the original source.'),
  line: integer(1).describe('From 1. The expression is read before the line runs.'),
  expression: text().describe('JavaScript, in the scope of that line.'),
});

const MAX_LOGPOINTS = 50;
/** A logpoint in a loop must not push everything else out of the logs. */
const MAX_HITS_LOGGED = 200;
/** One page that is stuck must not hold up a logpoint in another. */
const PAGE_PATIENCE_MS = 3000;

const processOf = ({ window }: DebugTarget): 'main' | 'renderer' => (window === undefined ? 'main' : 'renderer');

export class Logpoints {
  readonly all = new Map<number, Logpoint>();
  private readonly breakpointsOf = perObject((target: DebugTarget) => {
    // A page may go away in the middle of this. Its next document brings its scripts again.
    target.on('script', (script) => void this.placeIn(target, script).catch(() => {}));
    target.on('hit', (json) => this.record(target, json));
    return new Breakpoints(target);
  });
  private lastId = 0;
  private searches = 0;

  constructor(private readonly core: Core) {
    core.pages.on('added', (page) => setImmediate(() => page.contents.isDestroyed() || this.hold([page])));
  }

  async add(
    { file: typed, line, expression }: z.output<typeof logpointSpec>,
    { window, deadline }: Target,
  ): Promise<Logpoint> {
    requireExpression(expression);
    if (this.all.size >= MAX_LOGPOINTS) throw tooMany();
    const page = window === undefined ? undefined : await this.core.pages.ready({ window, deadline });
    const adding = async (): Promise<Logpoint> => {
      const loaded = await this.loadedScripts(this.targets(page && [page]), deadline);
      const file = findFile(typed, [...new Set(loaded.flatMap(({ files }) => files))]);
      const holders = loaded.filter(({ files }) => files.includes(file));
      const found = await Promise.all(holders.map(({ target, script }) => findLocations(target, script, file, line)));
      const [nearest] = found
        .flatMap((each) => each?.line ?? [])
        .sort((a, b) => distanceOf(a, line) - distanceOf(b, line));
      if (nearest === undefined) throw noCode(file, line);
      if (deadline.passed) throw late(deadline);

      const logpoint = new Logpoint(++this.lastId, file, nearest, expression, line, window);
      this.all.set(logpoint.id, logpoint);
      const placements = holders.map(async ({ target, script }, index) => {
        const breakpoints = this.breakpointsOf(target);
        if (!breakpoints.isNew(logpoint, script.hash) || found[index]?.line !== nearest) return;
        logpoint.processes.add(processOf(target));
        await target.keepForLogpoints(true);
        await this.place(logpoint, target, script, found[index]);
      });
      await Promise.all(placements);
      return logpoint;
    };
    this.searches++;
    try {
      return await deadline.enforce(adding(), () => late(deadline));
    } finally {
      this.searches--;
      this.hold();
    }
  }

  async remove(logpoints: Logpoint[], deadline: Deadline): Promise<void> {
    for (const { id } of logpoints) this.all.delete(id);
    const removals = logpoints.map((logpoint) => this.lift(logpoint));
    await deadline.within(PAGE_PATIENCE_MS).wait(Promise.all(removals));
    this.hold();
  }

  /** Those of these pages, or else all. Each is followed from now on. */
  private targets(pages?: Page[]): DebugTarget[] {
    const targets = pages?.map(pageTarget) ?? [mainTarget(), ...this.core.pages.all().map(pageTarget)];
    for (const target of targets) this.breakpointsOf(target);
    return targets;
  }

  private async loadedScripts(
    targets: DebugTarget[],
    deadline: Deadline,
  ): Promise<{ target: DebugTarget; script: Script; files: string[] }[]> {
    const lists = targets.map(async (target) => {
      const page = target.window === undefined ? undefined : this.core.pages.get(target.window);
      if (page && !page.hasRenderer) return [];
      const enabling = target.enable().then(() => true);
      const isOn = await deadline
        .within(PAGE_PATIENCE_MS)
        .wait(enabling)
        .catch(() => false);
      const scripts = isOn ? [...target.scripts.values()] : [];
      return Promise.all(scripts.map(async (script) => ({ target, script, files: await script.files() })));
    });
    return (await Promise.all(lists)).flat();
  }

  private meantFor(target: DebugTarget): Logpoint[] {
    return [...this.all.values()].filter(
      ({ isSpent, processes, window }) =>
        !isSpent && processes.has(processOf(target)) && (window ?? target.window) === target.window,
    );
  }

  /** For a script that has loaded since: in a new page, after a hot update, or changed and reloaded. */
  private async placeIn(target: DebugTarget, script: Script): Promise<void> {
    const breakpoints = this.breakpointsOf(target);
    for (const logpoint of this.meantFor(target)) {
      if (!(await script.files()).includes(logpoint.file)) continue;
      const found = await findLocations(target, script, logpoint.file, logpoint.line);
      const isWanted = found && this.all.has(logpoint.id) && breakpoints.isNew(logpoint, script.hash);
      if (isWanted) await this.place(logpoint, target, script, found);
    }
  }

  private async place(logpoint: Logpoint, target: DebugTarget, script: Script, { locations }: Found): Promise<void> {
    const expressions = await builtExpressions(target, script, locations, logpoint.expression).catch(() => []);
    if (this.all.has(logpoint.id)) await this.breakpointsOf(target).add(logpoint, script.hash, locations, expressions);
  }

  private hold(pages?: Page[]): void {
    for (const target of this.targets(pages)) {
      const isNeeded = this.meantFor(target).length > 0;
      if (isNeeded || this.searches === 0) target.keepForLogpoints(isNeeded).catch(() => {});
    }
  }

  private lift(logpoint: Logpoint): Promise<unknown> {
    return Promise.allSettled(this.targets().map((target) => this.breakpointsOf(target).remove(logpoint)));
  }

  private record(target: DebugTarget, json: string): void {
    const report = parseHit(json);
    const logpoint = report && this.all.get(report.id);
    const hit = report && logpoint?.record(report, target.window);
    if (!logpoint || !hit) return;
    if (logpoint.isSpent) void this.lift(logpoint).then(() => this.hold());
    if (logpoint.count > MAX_HITS_LOGGED) return;
    const { id, file, line, expression } = logpoint;
    const { redactor, get } = this.core;
    const shown =
      hit.error === undefined ? `= ${JSON.stringify(redactor.json(hit.value ?? null))}` : `threw ${hit.error}`;
    const msg = `${basename(file)}:${line} ${expression} ${shown}`;
    get(logsFeature).add({
      level: 'debug',
      source: processOf(target),
      window: target.window,
      msg,
      fields: { kind: 'logpoint', id },
    });
  }
}

/** The page's own scripts can call the reporting function too. */
function parseHit(json: string): Hit | undefined {
  const hit = json.length < 100_000 ? (jsonIn(json) as Hit | undefined) : undefined;
  return typeof (hit?.error ?? '') === 'string' ? hit : undefined;
}

function requireExpression(expression: string): void {
  try {
    // In two kinds of brackets, so that it cannot close the one around it.
    new Compiled(`(class extends Object { method() { (${expression}\n); [${expression}\n]; } })`);
  } catch (error) {
    if (/^Private field/.test(messageOf(error))) return;
    throw invalid(
      'syntax-error',
      `The expression does not compile: ${messageOf(error)}`,
      'Give one JavaScript expression, with no await and no types. For several values: ({ a, b }).',
    );
  }
}

const late = ({ ms }: Deadline): Failure =>
  timedOut(
    `The logpoint was not set after ${ms} ms.`,
    advice`See ${mention('GET /debug/logpoints')}, and allow more time with ${TIMEOUT}.`,
    true,
  );

function noCode(file: string, line: number): Failure {
  return notFound(
    'no-code',
    `${file} has no code that runs near line ${line}.`,
    'Choose a line inside a function that the app uses. Types and unused code are not in the build.',
  );
}

function tooMany(): Failure {
  return overLimit(
    'too-many',
    `There are ${MAX_LOGPOINTS} logpoints already.`,
    advice`Remove some with ${mention('DELETE /debug/logpoints')}.`,
  );
}
