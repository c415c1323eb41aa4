import { buildExample } from './lib/buildExample.js';
import { buildPackage } from './lib/buildPackage.js';
import { packageApp } from './lib/packageApp.js';
import { root } from './lib/paths.js';
import { exitOnSetupError, progress } from './lib/progress.js';

progress('Building the package, and the example without the harness…');
await buildPackage();
await buildExample({ release: true });
await packageApp(root).catch(exitOnSetupError);
