import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createServer } from 'vite';
import { expect, it, onTestFinished } from 'vitest';
import { inRoot } from '../../scripts/lib/paths.js';
import { createPlainApp } from '../support/appFolder.js';
import { freePort, remove } from '../support/launch.js';
import { runApp } from '../support/run.js';

const stores = (edition) => `import { create } from 'zustand';
  const cache = create(() => ({ edition: ${edition} }));
  export const useNotes = create(() => ({ edition: ${edition}, reload: () => cache.getState() }));`;

it("finds stores across a dev server's modules, and after a hot update only the new ones", async () => {
  const folder = await createPlainApp({
    'web/index.html': '<div id="root"></div><script type="module" src="./index.js"></script>',
    'web/stores.js': stores(1),
    'web/drafts.js': `import { create } from 'zustand'; export const useNotes = create(() => ({ drafts: [] }));`,
    'web/index.js': `import { createElement } from 'react';
      import { createRoot } from 'react-dom/client';
      import { useNotes as useDrafts } from './drafts.js';
      import { useNotes } from './stores.js';
      function Notes() { return createElement('h1', { onClick: () => useDrafts.getState() }, 'Edition ' + useNotes().edition); }
      (import.meta.hot.data.root ??= createRoot(document.getElementById('root'))).render(createElement(Notes));
      import.meta.hot.accept();`,
  });
  onTestFinished(() => remove(folder));
  const libraries = ['react', 'react-dom/client', 'zustand'];
  const server = await createServer({
    root: join(folder, 'web'),
    cacheDir: join(folder, 'cache'),
    logLevel: 'silent',
    resolve: {
      alias: libraries.map((name) => ({ find: RegExp(`^${name}$`), replacement: inRoot('node_modules', name) })),
    },
    optimizeDeps: { include: libraries },
    server: { host: '127.0.0.1', port: await freePort() },
  });
  onTestFinished(() => server.close());
  const [url] = (await server.listen()).resolvedUrls.local;
  const app = await runApp({ folder });
  await app.inMain(`require('electron').webContents.fromId(1).loadURL('${url}')`);

  for (const edition of [1, 2]) {
    if (edition > 1) await writeFile(join(folder, 'web/stores.js'), stores(edition));
    expect(await app.post('/ui/wait', { text: `Edition ${edition}` })).toMatchObject({ ok: true });
    expect((await app.get('/dev/stores-state')).data).toEqual({
      useNotes: { edition },
      cache: { edition },
      useDrafts: { drafts: [] },
    });
  }
});
