import { build } from 'esbuild';
import { PNG } from 'pngjs';
import { root } from '../../scripts/lib/paths.js';
import { writeFiles } from './appFolder.js';

/** Code for `inWindow` that waits for it. `loadFile` would report the end of an earlier load as its own failure. */
export const EARLIER_LOAD = `if (contents.isLoading()) await require('node:events').once(contents, 'did-stop-loading')`;

/** Helpers for an app under `run`, which may not have started yet. */
export function uiOf(app) {
  const inWindow = (code, id = 1) =>
    app.inMain(`{
      const electron = require('electron');
      const contents = electron.webContents.fromId(${id});
      const window = electron.BrowserWindow.fromWebContents(contents);
      ${code}
    }`);
  const query = (options) => new URLSearchParams(options);
  return {
    inWindow,
    /** Loads a new document into the first window. */
    async show(html, files = {}) {
      await writeFiles(app.folder, { ...files, 'shown.html': `<!doctype html><meta charset="utf-8">${html}` });
      await inWindow(`${EARLIER_LOAD}; await contents.loadFile('shown.html')`);
    },
    act: (verb, body, options = {}) => app.post(`/ui/${verb}?${query(options)}`, body),
    snapshot: async (options = {}) => (await app.get(`/ui/snapshot?${query(options)}`)).data.text,
    async screenshot(options = {}) {
      const reply = await app.get(`/ui/screenshot?${query(options)}`);
      if (!reply.bytes) throw new Error(reply.raw);
      return pictureOf(reply.bytes);
    },
  };
}

export function pictureOf(bytes) {
  const { width, height, data } = PNG.sync.read(bytes);
  const colourAt = (x, y) => [...data.subarray((y * width + x) * 4, (y * width + x) * 4 + 3)].join();
  return { width, height, data, colourAt };
}

export const refIn = (text, line) =>
  /\[ref=(e\d+)\]/.exec(text.split('\n').find((candidate) => candidate.includes(line)))[1];

export const withoutRefs = (text) => text.replace(/ref=e\d+/g, 'ref');

/** A script for a page, with React bundled in. */
export async function bundleJsx(contents) {
  const stdin = { contents, loader: 'jsx', resolveDir: root };
  return (await build({ stdin, bundle: true, jsx: 'automatic', write: false })).outputFiles[0].text;
}
