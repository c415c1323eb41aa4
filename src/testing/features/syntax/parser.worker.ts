import { parentPort } from 'node:worker_threads';
import { messageOf } from '../../../ipc/envelope.js';
import { tasks, type Answer, type Question, type Tasks } from './tasks.js';

/** Defined where this runs on the main thread, so that the package holds one copy of the parser. */
declare const handOver: ((all: Tasks) => void) | undefined;

function answer({ id, task, args }: Question): Answer {
  try {
    return { id, result: Reflect.apply(tasks[task], undefined, args) };
  } catch (error) {
    return { id, error: messageOf(error) };
  }
}

if (typeof handOver === 'function') handOver(tasks);
else parentPort?.on('message', (question: Question) => parentPort?.postMessage(answer(question)));
