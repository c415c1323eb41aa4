// The way to the parser, which is large, and so loads only when something needs it.
import { compileFunction } from 'node:vm';
import type { Worker } from 'node:worker_threads';
import { OWN_SCRIPT } from '../../../shared/scriptNames.js';
import { startThread } from '../../../shared/startThread.js';
import type { Answer, Question, Tasks } from './tasks.js';

/** The thread holds the trees of the files that it has read. */
const IDLE_MS = 30_000;
const MAX_HEAP_MB = 1024;

const parserSource = async (): Promise<string> => (await import('./parserSource.js')).source;

class ParserThread {
  hasEnded = false;
  private readonly worker: Worker;
  private readonly waiting = new Map<number, PromiseWithResolvers<unknown>>();
  private readonly idle = setTimeout(() => (this.waiting.size > 0 ? this.idle.refresh() : this.end()), IDLE_MS).unref();
  private lastId = 0;

  constructor(source: string) {
    this.worker = startThread(source, { resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB } });
    this.worker
      .on('message', (answer: Answer) => this.hear(answer))
      .on('error', (error) => this.end(error))
      .unref();
  }

  ask(task: keyof Tasks, args: unknown[]): Promise<unknown> {
    const answer = Promise.withResolvers();
    this.waiting.set(++this.lastId, answer);
    this.worker.postMessage({ id: this.lastId, task, args } satisfies Question);
    return answer.promise;
  }

  private hear({ id, result, error }: Answer): void {
    if (error === undefined) this.waiting.get(id)?.resolve(result);
    else this.waiting.get(id)?.reject(new Error(error));
    this.waiting.delete(id);
    this.idle.refresh();
  }

  private end(error?: unknown): void {
    this.hasEnded = true;
    for (const { reject } of this.waiting.values()) reject(error);
    this.waiting.clear();
    void this.worker.terminate();
  }
}

let thread: ParserThread | undefined;
let tasksHere: Tasks | undefined;

/** For the app's code, which may be of any size. */
export async function inParserThread<Task extends keyof Tasks>(
  task: Task,
  ...args: Parameters<Tasks[Task]>
): Promise<ReturnType<Tasks[Task]>> {
  const source = await parserSource();
  if (!thread || thread.hasEnded) thread = new ParserThread(source);
  return thread.ask(task, args) as Promise<ReturnType<Tasks[Task]>>;
}

/** For a caller's own few lines, which should not wait for a thread. */
export async function parserHere(): Promise<Tasks> {
  const source = await parserSource();
  tasksHere ??= compileFunction(
    `let tasks; const handOver = (all) => (tasks = all); ${source}; return tasks;`,
    ['require'],
    {
      filename: OWN_SCRIPT,
    },
  )(process.getBuiltinModule) as Tasks;
  return tasksHere;
}
