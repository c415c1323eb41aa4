// An app whose page comes from a dev server, and which has each kind of client for an API on another origin.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { forWholeFile } from './launch.js';
import { plainMain, runApp } from './run.js';

export const MAIN_CLIENTS = ['fetch', 'http', 'net.request', 'net.fetch', 'session.fetch'];
export const CLIENTS = [...MAIN_CLIENTS, 'page fetch', 'page xhr'];
export const MODULES = 300;

async function serve(respond, onCleanUp) {
  const server = createServer(respond).listen(0, '127.0.0.1');
  onCleanUp(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

const api = (received) => async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://api');
  const body = await buffer(request);
  if (!pathname.startsWith('/closed'))
    for (const name of ['origin', 'headers', 'methods']) response.setHeader(`access-control-allow-${name}`, '*');
  if (request.method === 'OPTIONS') return response.end();
  received.push(request.url);
  if (pathname === '/never') return;
  if (pathname === '/broken') return request.socket.destroy();
  if (pathname === '/cut') return response.write('half', () => request.socket.end());
  if (pathname === '/moved') return response.writeHead(302, { location: '/arrived' }).end();
  response.statusCode = Number(searchParams.get('status') ?? 200);
  if (pathname === '/large')
    return response.setHeader('content-type', 'text/plain; charset=utf-8').end('é'.repeat(500_000));
  if (pathname === '/image') return response.end(Buffer.from([0x89, 0, 0xff]));
  if (pathname === '/zipped') return response.setHeader('content-encoding', 'gzip').end(gzipSync('{"zipped":true}'));
  response.setHeader('set-cookie', 'id=LEAK').end(body.length > 0 ? body : 'real');
};

const PAGE = (apiUrl) => `
  const attempt = (work) => work.catch((error) => ({ error: error.name + ': ' + error.message }));
  window.clients = {
    'page fetch': (url, options) =>
      attempt(fetch(url, options).then(async (reply) => ({ status: reply.status, text: await reply.text() }))),
    'page xhr': (url, { method = 'GET', headers = {}, body } = {}) => new Promise((resolve) => {
      const request = new XMLHttpRequest();
      request.open(method, url);
      for (const name in headers) request.setRequestHeader(name, headers[name]);
      request.onload = () => resolve({ status: request.status, text: request.responseText });
      request.onerror = () => resolve({ error: 'error' });
      request.send(body);
    }),
  };
  window.wasOnline = navigator.onLine;
  window.atStart = clients['page fetch']('${apiUrl}/page-start');
  document.querySelector('button').onclick = async () => {
    await clients['page fetch']('${apiUrl}/first');
    await clients['page fetch']('${apiUrl}/second');
  };`;

const devServer = (apiUrl, served) => (request, response) => {
  served.push(request.url);
  response.setHeader('cache-control', 'no-store');
  const { pathname, searchParams } = new URL(request.url, 'http://dev');
  if (pathname === '/') {
    const count = Number(searchParams.get('modules') ?? 1);
    const modules = Array.from({ length: count }, (_, index) => `<script src="/src/module${index}.js"></script>`);
    const html = `<title>Net</title><button>Sync</button>${modules.join('')}<script src="/src/page-start.js"></script>`;
    return response.setHeader('content-type', 'text/html').end(html);
  }
  if (pathname.includes('missing')) response.statusCode = 404;
  response.setHeader('content-type', 'text/javascript').end(pathname === '/src/page-start.js' ? PAGE(apiUrl) : '');
};

const MAIN = (apiUrl, devUrl) => `
  const { net } = require('electron');
  const { fetch } = globalThis;
  const { text } = require('node:stream/consumers');
  const byFetch = (send) => async (url, options) => {
    const reply = await send(url, options);
    return { status: reply.status, text: await reply.text() };
  };
  const byRequest = (make) => (url, { body, ...options } = {}) => new Promise((resolve, reject) => {
    const request = make(url, options).on('error', reject).on('timeout', () => request.destroy(new Error('too slow')));
    request.on('response', (reply) => text(reply).then((text) => resolve({ status: reply.statusCode, text }), reject));
    request.end(body);
  });
  const clients = {
    fetch: byFetch(fetch),
    http: byRequest((url, options) => require(url.split(':')[0]).request(url, options)),
    'net.request': byRequest((url, options) => net.request({ url, ...options })),
    'net.fetch': byFetch(net.fetch),
    'session.fetch': byFetch((...args) => session.fromPartition('other').fetch(...args)),
  };
  plain.send = (name, ...args) => clients[name](...args).catch(({ name, message, cause, ...fields }) => ({
    error: name + ': ' + message, ...fields, cause: cause && { ...cause, message: cause.message },
  }));
  ipcMain.handle('send', (_event, ...args) => plain.send(...args));
  ipcMain.handle('load', (_event, url) => clients.fetch(url));
  plain.open = async (query = '') => {
    const window = new BrowserWindow({ webPreferences: { preload: __dirname + '/preload.cjs' } });
    await window.loadURL('${devUrl}/' + query);
    return window.webContents.id;
  };
  await app.whenReady();
  await clients.http('${apiUrl}/main-start');`;

/** `send(client, url, options)` resolves to `{ status, text }` or `{ error }`. `received` lists what reached the API, and `served` the dev server. */
export const sharedNetworkApp = ({ modules = 1 } = {}) =>
  forWholeFile(async (onCleanUp) => {
    const [received, served] = [[], []];
    const apiUrl = await serve(api(received), onCleanUp);
    const devUrl = await serve(devServer(apiUrl, served), onCleanUp);
    const app = await runApp(
      { files: plainMain(`${MAIN(apiUrl, devUrl)} await plain.open('?modules=${modules}');`) },
      onCleanUp,
    );
    const send = (client, ...args) =>
      client.startsWith('page')
        ? app.inPage(`clients['${client}'](...${JSON.stringify(args)})`)
        : app.inMain(`plain.send('${client}', ...${JSON.stringify(args)}).then(JSON.stringify)`).then(JSON.parse);
    const network = async (query = '') => (await app.get(`/dev/network?${query}`)).data;
    return { ...app, apiUrl, devUrl, received, served, send, network };
  });
