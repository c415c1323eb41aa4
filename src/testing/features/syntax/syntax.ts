// The way to the parser, which is large, and so loads only when something needs it.
import { compileFunction } from 'node:vm';
import type { Worker } from 'node:worker_threads';
import { OWN_SCRIPT } from '../../../shared/scriptNames.js';
import { startThread } from '../../../shared/startThread.js';
import { batched } from './batched.js';
import type { Answer, Question, Tasks } from './tasks.js';

/** The thread holds the trees of the files that it has read. */
const IDLE_MS = 30_000;
const MAX_HEAP_MB = 1024;

const parserSource = async (): Promise<string> => (await import('./parserSource.js')).source;

class ParserThread {
  hasEnded = false;
  private readonly worker: Worker;
  /** It answers in order. */
  private readonly waiting: PromiseWithResolvers<Answer[]>[] = [];
  private readonly idle = setTimeout(
    () => (this.waiting.length > 0 ? this.idle.refresh() : this.end()),
    IDLE_MS,
  ).unref();

  constructor(source: string) {
    this.worker = startThread(source, { resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB } });
    this.worker
      .on('message', (answers: Answer[]) => this.hear(answers))
      .on('error', (error) => this.end(error))
      .unref();
  }

  ask(questions: Question[]): Promise<Answer[]> {
    const answers = Promise.withResolvers<Answer[]>();
    this.worker.postMessage(questions);
    this.waiting.push(answers);
    return answers.promise;
  }

  private hear(answers: Answer[]): void {
    this.waiting.shift()?.resolve(answers);
    this.idle.refresh();
  }

  private end(error?: unknown): void {
    this.hasEnded = true;
    for (const { reject } of this.waiting.splice(0)) reject(error);
    void this.worker.terminate();
  }
}

let thread: ParserThread | undefined;
let tasksHere: Tasks | undefined;

const ask = batched(async (questions: Question[]) => {
  const source = await parserSource();
  if (!thread || thread.hasEnded) thread = new ParserThread(source);
  return thread.ask(questions);
});

/** For the app's code, which may be of any size. */
export async function inParserThread<Task extends keyof Tasks>(
  task: Task,
  ...args: Parameters<Tasks[Task]>
): Promise<ReturnType<Tasks[Task]>> {
  const { result, error } = await ask({ task, args });
  if (error !== undefined) throw new Error(error);
  return result as ReturnType<Tasks[Task]>;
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
