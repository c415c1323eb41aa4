import { builtNamesAt } from './builtNames.js';
import { freeNamesIn, loopsIn } from './callersCode.js';
import { commentOnRegistration } from './comments.js';
import { shapeOf } from './functionShape.js';
import { typesNamed } from './namedTypes.js';
import { readFunction } from './writtenFunction.js';

/** What the parser can be asked. Each takes and gives plain data. */
export const tasks = { builtNamesAt, commentOnRegistration, freeNamesIn, loopsIn, readFunction, shapeOf, typesNamed };
export type Tasks = typeof tasks;

export interface Question {
  task: keyof Tasks;
  args: unknown[];
}

export interface Answer {
  result?: unknown;
  error?: string;
}
