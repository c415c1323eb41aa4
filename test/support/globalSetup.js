import { z } from 'zod';
import { electronEnv, prepareElectron } from '../../scripts/electron.js';
import { buildExample } from '../../scripts/lib/buildExample.js';
import { buildPackage } from '../../scripts/lib/buildPackage.js';
import { requireBrowser, requireWindowManager } from '../../scripts/lib/linuxHost.js';
import { inRoot } from '../../scripts/lib/paths.js';
import { loadTable } from '../../scripts/lib/routeTable.js';
import { requireOption } from '../../src/shared/run/nodeOptions.ts';

/** For each route that answers with JSON, its whole reply, with no room for a field that the schema lacks. */
async function replySchemas() {
  const { allRoutes, plainSchema } = await loadTable();
  return allRoutes.routes
    .filter(({ answers = 'fields' }) => answers === 'fields')
    .map(({ method, path, answers, output, beside }) => {
      const optional = z.object({ meta: z.unknown(), ...beside }).partial();
      const reply = optional.extend({ ok: z.literal(true), ...(answers ? output.shape : { data: output }) });
      return { method, pattern: `^${path.replace(/[A-Z]+/, '.+')}/?$`, schema: plainSchema(reply) };
    });
}

export default async function setup(project) {
  await buildPackage();
  await buildExample({ release: false });
  project.provide('replySchemas', await replySchemas());
  const runtime = await prepareElectron();
  // Here, since two workers cannot install at once.
  if (process.platform === 'linux') requireWindowManager();
  project.provide('browser', requireBrowser());
  const shim = process.env.ELECTRON_SHIM ? requireOption(inRoot('test/support/newerElectron/main.cjs')) : '';
  const env = { ...electronEnv(runtime), DEV_HARNESS_PORT: '0', DEV_HARNESS_TOKEN: '', NODE_OPTIONS: shim };
  project.provide('electron', { executable: runtime.executable, flags: runtime.flags, env });
  return runtime.stop;
}
