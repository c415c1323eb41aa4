// Gets the Electron of ELECTRON_MAJOR and what the tests need beside it, as `npm test` would. It needs no node_modules.
import { electronBinary } from '../scripts/lib/electronBinary.js';
import { requireBrowser, requireSystemPackages, requireWindowManager } from '../scripts/lib/linuxHost.js';

requireSystemPackages((await electronBinary()).executable, true);
requireWindowManager();
requireBrowser();
