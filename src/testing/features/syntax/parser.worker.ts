import { parentPort } from 'node:worker_threads';
import { messageOf } from '../../../ipc/envelope.js';
import { tasks, type Answer, type Question, type Tasks } from './tasks.js';

/** Defined where this runs on the main thread, so that the package holds one copy of the parser. */
declare const handOver: ((all: Tasks) => void) | undefined;

function answer({ task, args }: Question): Answer {
  try {
    return { result: Reflect.apply(tasks[task], undefined, args) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

if (typeof handOver === 'function') handOver(tasks);
else parentPort?.on('message', (questions: Question[]) => parentPort?.postMessage(questions.map(answer)));
