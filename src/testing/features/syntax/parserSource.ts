// A module of its own, which imports nothing else, so that the build makes it a file of its own.
import bundled from './parser.worker.js?bundle';

export const source = bundled;
