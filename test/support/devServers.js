import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { inject } from 'vitest';
import { inRoot } from '../../scripts/lib/paths.js';
import { createPlainApp } from './appFolder.js';
import { BUTTONS, SOURCES } from './editableApp.js';
import { freePort, remove } from './launch.js';
import { runApp } from './run.js';

const electronVite = ({ port, flags, watch }) => ({
  files: {
    'electron.vite.config.mjs': `export default { main: {}, preload: {}, renderer: { server: { port: ${port} } } };`,
    'src/renderer/index.html': `${BUTTONS}<script type="module" src="./page.ts"></script>`,
  },
  args: [
    inRoot('node_modules/electron-vite/bin/electron-vite.js'),
    ...['dev', '--sourcemap', ...(watch ? ['--watch'] : []), '--', ...flags],
  ],
});

const vitePluginElectron = ({ port, flags, watch }) => ({
  files: {
    'vite.config.mjs': `import electron from 'vite-plugin-electron';
      const args = ${JSON.stringify(['.', ...flags])};
      const part = (name, onstart) => ({
        entry: 'src/' + name + '/index.ts',
        onstart,
        vite: { build: { outDir: 'out/' + name, sourcemap: true, watch: ${watch ? '{}' : 'null'} } },
      });
      const onPreload = ({ startup, reload }) => (process.electronApp ? reload() : startup(args));
      export default {
        server: { port: ${port} },
        plugins: [electron([part('main', ({ startup }) => startup(args)), part('preload', onPreload)])],
      };`,
    'index.html': `${BUTTONS}<script type="module" src="/src/renderer/page.ts"></script>`,
  },
  args: [inRoot('node_modules/vite/bin/vite.js')],
});

const TOOLS = { 'electron-vite': electronVite, 'vite-plugin-electron': vitePluginElectron };

export const DEV_SERVERS = Object.keys(TOOLS);

/** The editable app under a dev server's own command. With `watch`, that rebuilds and restarts it after a save. */
export async function runUnderDevServer(tool, { watch }, onCleanUp) {
  const { executable, flags } = inject('electron');
  const { files, args } = TOOLS[tool]({ port: await freePort(), flags, watch });
  const manifest = { name: 'shop', main: 'out/main/index.js' };
  const folder = await createPlainApp({
    ...SOURCES,
    ...files,
    // Its module is in the source map, with text that is not the file's.
    'src/main/index.ts': `${SOURCES['src/main/index.ts']}import motto from './motto.txt?raw';\nconsole.log(motto);`,
    'src/main/motto.txt': 'Tea for all',
    'package.json': manifest,
    // The real package would download an Electron of its own.
    'node_modules/electron/package.json': { name: 'electron', version: '36.0.0' },
    'node_modules/electron/index.js': `module.exports = ${JSON.stringify(executable)};`,
  });
  onCleanUp(() => remove(folder));
  for (const name of ['vite', tool])
    await symlink(inRoot('node_modules', name), join(folder, 'node_modules', name), 'junction');
  const env = { ELECTRON_EXEC_PATH: executable, ELECTRON_MAJOR_VER: '36' };
  return runApp({ folder, env, command: () => [process.execPath, ...args] }, onCleanUp);
}
