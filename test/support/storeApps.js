import { build } from 'esbuild';
import { inRoot } from '../../scripts/lib/paths.js';
import { createPlainApp } from './appFolder.js';
import { remove } from './launch.js';
import { runApp } from './run.js';

const MOUNT_REACT = `import { createRoot } from 'react-dom/client';
const mount = (element) => createRoot(document.getElementById('root')).render(element);`;

const ZUSTAND = `${MOUNT_REACT}
import { useCart } from './cart.js';
import { useSession } from './session.js';
function Cart() {
  const { items, add } = useCart();
  return <button onClick={() => add(useSession.getState().user)}>Add {items.length}</button>;
}
mount(<Cart />);`;

/** Each is a page with one button, "Add", and with no devtools of any kind. */
const PAGES = {
  redux: `${MOUNT_REACT}
    import { configureStore, createSlice } from '@reduxjs/toolkit';
    import { Provider, useDispatch, useSelector } from 'react-redux';
    const todos = createSlice({ name: 'todos', initialState: { items: ['first'] }, reducers: { add: ({ items }) => void items.push('next') } });
    function Todos() {
      const dispatch = useDispatch();
      return <button onClick={() => dispatch(todos.actions.add())}>Add {useSelector((state) => state.todos.items.length)}</button>;
    }
    mount(<Provider store={configureStore({ reducer: { todos: todos.reducer }, devTools: false })}><Todos /></Provider>);`,
  zustand: ZUSTAND,
  minified: ZUSTAND,
  vanilla: `import { createStore } from 'zustand/vanilla';
    const counter = createStore(() => ({ count: 0 }));
    const button = Object.assign(document.createElement('button'), { textContent: 'Add' });
    button.addEventListener('click', () => counter.setState(({ count }) => ({ count: count + 1 })));
    document.getElementById('root').append(button);`,
  pinia: `import { createApp, h, markRaw, ref } from 'vue';
    import { createPinia, defineStore } from 'pinia';
    window.ran = [];
    class Editor { text = 'x'.repeat(1e6); get size() { return ran.push('getter'); } toJSON() { return ran.push('toJSON'); } }
    const useTabs = defineStore('tabs', { state: () => ({ open: [{ title: 'One' }], editor: markRaw(new Editor()), node: document.body, seen: new Set(['a']) }) });
    const useUser = defineStore('user', () => ({ name: ref('Ann'), accessToken: ref('LEAK-1') }));
    const useLate = defineStore('late', { state: () => ({ isThere: true }) });
    window.useLate = useLate;
    createApp({ setup() {
      const [tabs, user] = [useTabs(), useUser()];
      return () => h('button', { onClick() { tabs.open[0].title = 'Two'; user.accessToken = 'LEAK-2'; } }, 'Add');
    } }).use(createPinia()).mount('#root');`,
  vuex: `import { createApp, h } from 'vue';
    import { createStore } from 'vuex';
    const store = createStore({ modules: { files: { state: () => ({ byId: new Map([['a', { size: 1 }]]) }), mutations: { grow: ({ byId }) => byId.get('a').size++ } } } });
    createApp({ render: () => h('button', { onClick: () => store.commit('grow') }, 'Add') }).use(store).mount('#root');`,
  large: `import { createStore } from 'zustand/vanilla';
    const rows = Array.from({ length: 250_000 }, (_, id) => ({ id, text: 'x'.repeat(170) + id, tags: ['a'] }));
    const table = createStore(() => ({ rows, selected: 0 }));
    const button = Object.assign(document.createElement('button'), { textContent: 'Add' });
    button.onclick = () => table.setState((state) => ({ rows: state.rows.with(200_000, { ...rows[200_000], id: -1 }), selected: 1 }));
    document.getElementById('root').append(button);`,
};

const SOURCES = {
  'src/cart.js': `import { create } from 'zustand';
    const prices = create(() => ({ milk: 2 }));
    export const useCart = create((set) => ({ items: [], add: (by) => prices.getState().milk && set(({ items }) => ({ items: [...items, { by }] })) }));`,
  'src/session.js': `import { create } from 'zustand';
    export const useSession = create(() => ({ user: 'Ann' }));`,
  'src/main.js': `import { app, ipcMain } from 'electron';
    import Conf from 'conf';
    import Store from 'electron-store';
    class Preferences { store = new Store({ defaults: { theme: 'light', password: 'LEAK-3' } }); }
    const preferences = new Preferences();
    const vault = new Store({ name: 'vault', encryptionKey: 'key', defaults: { note: 'LEAK-4' } });
    let recent;
    ipcMain.handle('theme', (_event, theme) => preferences.store.set('theme', theme));
    ipcMain.handle('vault', () => vault.size);
    ipcMain.handle('opened', (_event, file) => (recent ??= new Conf({ cwd: app.getPath('userData'), configName: 'recent' })).set('last', file));`,
};

/** The plain app, with electron-store and conf in its main. `show(name)` loads one of the pages. */
export async function runStoreApp(onCleanUp) {
  const names = Object.keys(PAGES);
  const folder = await createPlainApp({
    ...SOURCES,
    ...Object.fromEntries(names.map((name) => [`src/${name}.jsx`, PAGES[name]])),
    ...Object.fromEntries(
      names.map((name) => [
        `${name}.html`,
        `<!doctype html><meta http-equiv="Content-Security-Policy" content="script-src 'self'"><div id="root"></div><script src="${name}.js"></script>`,
      ]),
    ),
    'main.cjs': `require('./handlers.cjs'); require('./bundle.cjs'); require('./windows.cjs').openWindow();`,
  });
  onCleanUp(() => remove(folder));
  const shared = { absWorkingDir: folder, bundle: true, nodePaths: [inRoot('node_modules')], jsx: 'automatic' };
  const pages = (wanted, minify) =>
    build({ ...shared, entryPoints: wanted.map((name) => `src/${name}.jsx`), outdir: '.', minify });
  await Promise.all([
    pages(names.filter((name) => name !== 'minified')),
    pages(['minified'], true),
    build({ ...shared, entryPoints: ['src/main.js'], outfile: 'bundle.cjs', platform: 'node', external: ['electron'] }),
  ]);
  const app = await runApp({ folder }, onCleanUp);
  const show = async (name) => {
    await app.inMain(`require('electron').webContents.fromId(1).loadFile('${name}.html')`);
    await app.post('/ui/wait', { role: 'button' });
  };
  return { ...app, show };
}
