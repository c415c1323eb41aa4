#!/usr/bin/env node
import { requireCached } from '../shared/run/codeCache.js';

/** `index.ts`, as the build has named it. */
declare const CLI_FILE: string;

// The time that `run` takes to start is added to the app's. Another command would fill the cache with its own functions.
if (process.argv[2] === 'run') requireCached(CLI_FILE);
else module.require(CLI_FILE);
