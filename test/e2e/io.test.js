import { realpath } from 'node:fs/promises';
import { relative } from 'node:path';
import { expect, it } from 'vitest';
import { inRoot } from '../../scripts/lib/paths.js';
import { writeFiles } from '../support/appFolder.js';
import { runApp, sharedRun } from '../support/run.js';

/** All that an app can tell of the functions that are watched. */
const LOOKS = `JSON.stringify([fs, fs.promises, childProcess, { fetch }].map((module) => Object.entries(module)
  .filter(([, value]) => typeof value === 'function')
  .map(([key, value]) => [key, value.name, value.length, Object.getOwnPropertySymbols(value).map(String)])))`;

const files = {
  'package.json': { name: 'plain', main: 'main.mjs' },
  'taken.cjs': `require('child_process');
    const { writeFileSync, unlink, promises: { rename } } = require('fs');
    module.exports = { writeFileSync, unlink, rename, extra: require(${JSON.stringify(inRoot('node_modules/fs-extra'))}) };`,
  'main.mjs': `
    import { ipcMain, utilityProcess } from 'electron';
    import taken from './taken.cjs';
    import childProcess, { exec, execFileSync, execSync, spawn, spawnSync } from 'node:child_process';
    import { once } from 'node:events';
    import fs, { appendFile, createWriteStream, openSync, renameSync, writeFileSync, writeSync } from 'node:fs';
    import { cp, open, rm, writeFile } from 'node:fs/promises';
    import { pathToFileURL } from 'node:url';
    import { promisify } from 'node:util';
    import windows from './windows.cjs';
    console.log('looks', ${LOOKS});
    console.log('loaded', process.moduleLoadList.filter((name) => /undici|Module https?$/.test(name)).length);
    const early = { stream: createWriteStream('stream.log', { flags: 'a' }), fd: openSync('fd.log', 'a'), handle: await open('handle.log', 'a') };
    setInterval(() => writeFileSync('noise', ''), 5);
    ipcMain.handle('run', async (_event, code) => eval('(async () => {' + code + '})()'));
    windows.openWindow();`,
};
const app = sharedRun({ files });
const run = (code) => app.post('/ipc/invoke/run?effects=true', { args: [code] });

/** One line an entry, with paths from the app's folder. */
async function linesOf({ ok, raw, effects }) {
  if (!ok) throw new Error(raw);
  const folder = await realpath(app.folder);
  const short = (path) => path && relative(folder, path);
  return (effects.io ?? []).map(({ op, path, to, count, command, code, signal, error, pending }) =>
    [op, short(path), short(to), count, command, code, signal, error, pending && 'pending']
      .filter((part) => part !== undefined)
      .join(' '),
  );
}

it.each([
  ['nothing for reading', `fs.readFileSync('main.mjs'); await (await open('main.mjs')).close(); writeSync(1, '')`, []],
  [
    'each sync form',
    `writeFileSync('a', 'x'); taken.writeFileSync('b', Buffer.from('x')); fs.appendFileSync('c', 'x')`,
    ['write a', 'write b', 'write c'],
  ],
  ['callbacks', `await promisify(appendFile)('d', 'x'); await promisify(taken.unlink)('d')`, ['write d', 'delete d']],
  [
    'promises',
    `await writeFile('e', 'x'); await taken.rename('e', 'f'); await rm('f')`,
    ['write e', 'rename e f', 'delete f'],
  ],
  [
    'what a callback goes on to do',
    `await new Promise((done) => fs.writeFile('g', '', () => fs.writeFile('h', '', done)))`,
    ['write g', 'write h'],
  ],
  ['a write that nothing waits for', `void writeFile('late', 'x')`, ['write late']],
  [
    'paths as URLs and bytes',
    `writeFileSync(pathToFileURL('é 1'), ''); writeFileSync(Buffer.from('é 2'), '')`,
    ['write é 1', 'write é 2'],
  ],
  [
    'a stream',
    `const to = createWriteStream('i'); to.write('1'); to.write('2'); await once(to.end('3'), 'close'); writeFileSync('j', '')`,
    ['write i', 'write j'],
  ],
  [
    'a handle',
    `const to = await open('k', 'a'); await to.write('1'); await to.writeFile('2'); await to.close()`,
    ['write k'],
  ],
  [
    'files that were opened at the start',
    `early.stream.write('x'); writeSync(early.fd, 'x'); await early.handle.appendFile('x')`,
    ['write stream.log', 'write fd.log', 'write handle.log'],
  ],
  [
    'a count of repeats',
    `for (let count = 0; count < 3; count++) await promisify(appendFile)('l', 'x')`,
    ['write l 3'],
  ],
  [
    'fs-extra, and a folder as one act',
    `await taken.extra.outputJson('m/n/o', {}); await cp('m', 'p', { recursive: true }); await rm('m', { recursive: true }); await taken.extra.remove('p')`,
    ['write m/n/o', 'write p', 'delete m', 'delete p'],
  ],
  [
    'an atomic write',
    `const fd = openSync('q.json.tmp-1a', 'w'); writeSync(fd, '{}'); fs.closeSync(fd); renameSync('q.json.tmp-1a', 'q.json'); await fs.promises.unlink('q.json.tmp-1a').catch(() => {})`,
    ['write q.json'],
  ],
  [
    'failures, and no removal of nothing',
    `await writeFile('no/r', '').catch(() => {}); try { fs.unlinkSync('no/s') } catch {} await rm('no', { force: true }); await once(createWriteStream('no/t').end('x'), 'error')`,
    ['write no/r ENOENT', 'delete no/s ENOENT', 'write no/t ENOENT'],
  ],
  [
    'programs',
    `await promisify(exec)('echo hi'); await once(spawn('sh', ['-c', 'exit 3']), 'exit'); await once(spawn('no-such-program'), 'error')`,
    ['echo hi 0', 'sh -c "exit 3" 3', 'no-such-program ENOENT'],
  ],
  [
    'programs that block',
    `execFileSync('echo', ['--token', 'LEAK']); spawnSync('no-such-program'); try { execSync('exit 2') } catch {}`,
    ['echo --token [redacted] 0', 'no-such-program ENOENT', 'exit 2 2'],
  ],
  [
    'programs that are running or killed',
    `spawn('cat'); const child = spawn('cat', ['-']); child.kill(); await once(child, 'exit')`,
    ['cat pending', 'cat - SIGTERM'],
  ],
  [
    'a utility process',
    `writeFileSync('u.cjs', 'process.exit(4)'); await once(utilityProcess.fork('u.cjs'), 'exit')`,
    ['write u.cjs', 'u.cjs 4'],
  ],
  [
    "none of the harness's own files",
    `const { app, session } = await import('electron'); app.setPath('userData', app.getPath('userData'));
    const { filePath } = session.defaultSession.getPreloadScripts().find(({ id }) => id === 'electron-dev-harness');
    fs.unlinkSync(filePath); await windows.openWindow()`,
    [expect.stringMatching(/^delete .*preload\.cjs$/)],
  ],
])('lists %s', async (_name, code, lines) => {
  expect(await linesOf(await run(code))).toEqual(lines);
});

it('gives each of twenty concurrent calls only its own, also through a stream that they share', async () => {
  const code = (index) => `await writeFile('own${index}', 'x');
    if (${index % 2}) await new Promise((done) => early.stream.write('x', done));
    await promisify(exec)('echo ${index}'); await promisify(fs.rm)('own${index}')`;
  const replies = await Promise.all(Array.from({ length: 20 }, (_, index) => run(code(index)).then(linesOf)));
  expect(replies).toEqual(
    replies.map((_, index) => [
      `write own${index}`,
      ...(index % 2 ? ['write stream.log'] : []),
      `echo ${index} 0`,
      `delete own${index}`,
    ]),
  );
});

it('stops at 100 entries, and counts the rest', async () => {
  const { effects } = await run(`for (let count = 0; count < 130; count++) writeFileSync('many' + count, '')`);
  expect([effects.io.length, effects.omitted]).toEqual([100, { io: 30 }]);
});

it('changes no result and no error', async () => {
  const code = `const caught = (work) => (async () => work())().catch((error) => ({ ...error, message: error.message }));
    return [await promisify(exec)('echo hi'), await promisify(fs.write)(early.fd, 'abc'), await caught(() => writeFileSync(1n)),
      await caught(() => writeFile('no/u', '')), await caught(() => fs.rename('a', 'b'))]`;
  expect((await run(code)).data).toMatchObject([
    { stdout: 'hi\n', stderr: '' },
    { bytesWritten: 3, buffer: 'abc' },
    { code: 'ERR_INVALID_ARG_TYPE' },
    { code: 'ENOENT', syscall: 'open', path: 'no/u' },
    { code: 'ERR_INVALID_ARG_TYPE' },
  ]);
});

it('leaves the functions as they look with no harness, and loads no HTTP client', async () => {
  const bare = await runApp({ files, bare: true, waitFor: 'nothing' });
  const linesFrom = async ({ printed }) =>
    (await printed(/looks (.*)\nloaded (\d+)/)).slice(1).map((line) => JSON.parse(line));
  expect(await linesFrom(app)).toEqual(await linesFrom(bare));
});

it('sees the imports of an ES module that starts the harness itself, and says that it started late', async () => {
  const late = await runApp({
    bare: true,
    files: {
      'package.json': files['package.json'],
      'main.mjs': `
        import { app, ipcMain } from 'electron';
        import { startTestingServer } from 'electron-dev-harness/testing';
        import { writeFileSync } from 'node:fs';
        import windows from './windows.cjs';
        ipcMain.handle('save', () => writeFileSync('saved', 'x'));
        app.whenReady().then(() => startTestingServer()).then(() => windows.openWindow());`,
    },
  });
  const { effects } = await late.post('/ipc/invoke/save?effects=true');
  expect(effects.io).toEqual([{ kind: 'file', op: 'write', path: expect.stringMatching(/saved$/) }]);
  expect((await late.get('/dev/network')).data.unwatched).toContain('before the app started the harness');
});

it('lists what a preload with no sandbox writes itself', async () => {
  const preload = `const { writeFileSync, renameSync, promises } = require('fs');
    setInterval(() => writeFileSync(__dirname + '/noise', ''), 5);
    require('electron').contextBridge.exposeInMainWorld('store', {
      save() {
        writeFileSync(__dirname + '/store.json.tmp', Buffer.from('{}'));
        renameSync(__dirname + '/store.json.tmp', __dirname + '/store.json');
        return promises.unlink(__dirname + '/no').catch(({ code }) => code);
      },
    });`;
  await writeFiles(app.folder, { 'store.cjs': preload });
  const window = await app.open('openWindow', { webPreferences: { preload: 'store.cjs', sandbox: false } });
  const reply = await app.post(`/bridge/call/store.save?effects=true&window=${window}`);
  expect([reply.data, await linesOf(reply)]).toEqual(['ENOENT', ['write store.json', 'delete no ENOENT']]);
});

it('has the error of a stream that could not be written', async () => {
  const { effects } = await run(`await once(createWriteStream('taken.cjs', { flags: 'r' }).end('text'), 'error')`);
  expect(effects.io).toMatchObject([{ op: 'write', error: expect.stringMatching(/EBADF|EPERM/) }]);
});
