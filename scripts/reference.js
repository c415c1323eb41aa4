import { writeFile } from 'node:fs/promises';
import { REFERENCE_PATH, routeReference } from './lib/routeReference.js';

await writeFile(REFERENCE_PATH, await routeReference());
