import { buildPackage } from './lib/buildPackage.js';

await buildPackage();
