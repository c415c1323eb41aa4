import { Validator } from '@seriousme/openapi-schema-validator';
import Ajv from 'ajv/dist/2020.js';
import { expect, it } from 'vitest';
import { sharedApp, withMain } from '../support/launch.js';

const app = sharedApp({
  files: withMain(`
    const { z } = require('zod');
    const { defineHandler } = require('electron-dev-harness/main');
    const tree = z.object({ name: z.string(), get children() { return z.array(tree); } });
    const handler = (_event, input) => input;
    defineHandler({ channel: 'tree:save', description: 'Save a tree.', category: 'trees', input: z.object({ tree }), handler });
    defineHandler({ channel: 'odd {name}?', description: 'Take a list.', input: z.array(z.date()), handler });
    for (const channel of ['a:b', 'A_b']) defineHandler({ channel, description: 'Alike.', input: z.any(), handler });
    await startTestingServer({ channels, metadata: { note: { description: 'Note it.', example: ['text'] } } });
    await openWindow();`),
});

const documentOf = () => app.get('/openapi.json');

/** A check for the schema at this place in the document. */
function checkAt(document, ...steps) {
  const pointer = steps.map((step) => encodeURIComponent(step.replaceAll('/', '~1'))).join('/');
  const ajv = new Ajv({ strict: false }).addSchema({ ...document }, 'api');
  const validate = ajv.getSchema(`api#/paths/${pointer}/content/application~1json/schema`);
  return (value) => validate(value) || ajv.errorsText(validate.errors);
}

it('is valid OpenAPI 3.1, with every route', async () => {
  const document = await documentOf();
  const validator = new Validator();
  expect([await validator.validate({ ...document }), validator.version]).toEqual([{ valid: true }, '3.1']);
  const { routes } = (await app.get('/?all=true')).data;
  const described = ({ method, path }) =>
    document.paths[path.replace(/[A-Z]+/, (word) => `{${word.toLowerCase()}}`)]?.[method.toLowerCase()];
  expect(routes.filter((route) => !described(route))).toEqual([]);
  expect(document.servers).toEqual([{ url: `http://localhost:${app.port}` }]);
});

it('has a path for each described channel, whose schema takes what the channel takes', async () => {
  const document = await documentOf();
  expect(
    Object.keys(document.paths)
      .filter((path) => /^\/ipc\/(?:invoke|send)\/[^{]/.test(path))
      .sort(),
  ).toEqual([
    '/ipc/invoke/A_b',
    '/ipc/invoke/a:b',
    '/ipc/invoke/notes:add',
    '/ipc/invoke/notes:list',
    '/ipc/invoke/odd%20%7Bname%7D%3F',
    '/ipc/invoke/tree:save',
    '/ipc/send/note',
  ]);
  expect(document.paths['/ipc/send/note'].post.requestBody.content['application/json'].example).toEqual({
    args: ['text'],
  });
  for (const [path, body, fits] of [
    ['/ipc/invoke/tree:save', { tree: { name: 'a', children: [{ name: 'b', children: [] }] } }, true],
    ['/ipc/invoke/tree:save', { tree: { name: 'a', children: [{ name: 1, children: [] }] } }, false],
    ['/ipc/invoke/odd%20%7Bname%7D%3F', { args: [[{ $js: 'Date', value: '2030-01-31' }]] }, true],
    ['/ipc/invoke/odd%20%7Bname%7D%3F', { args: [[1]] }, false],
  ]) {
    const verdicts = [
      checkAt(document, path, 'post', 'requestBody')(body) === true,
      (await app.post(`${path}?via=ipcRenderer`, body)).ok,
    ];
    expect(verdicts, JSON.stringify(body)).toEqual([fits, fits]);
  }
});

it('names a channel the same whatever others there are, and keeps look-alikes apart', async () => {
  const idOf = async (channel) => (await documentOf()).paths[`/ipc/invoke/${channel}`].post.operationId;
  expect(await idOf('tree:save')).toBe('invoke-tree-save');
  expect(new Set([await idOf('a:b'), await idOf('A_b')]).size).toBe(2);
});

it('describes the replies as they are', async () => {
  const document = await documentOf();
  await app.inPage(`console.log('a line'); document.body.innerHTML = '<input><select><option>a</select><p>NaN</p>'`);
  const requests = [
    ['post', '/ipc/faults', { channel: 'count', fail: true, times: 2 }],
    ['post', '/ipc/send/{channel}', { args: [1] }, '/ipc/send/note'],
    ['post', '/ipc/invoke/{channel}', { args: [1] }, '/ipc/invoke/echo?effects=true'],
    ['post', '/dev/dialogs', { method: 'confirm', answer: true }],
    ['post', '/debug/logpoints', { file: 'handlers.cjs', line: 10, expression: '1' }],
    ['post', '/debug/scopes', { channel: 'echo' }],
    ['post', '/ui/click', { selector: 'input' }],
    ['post', '/ui/fill', { selector: 'input', text: 'a' }],
    ['post', '/ui/press', { key: 'Mod+0' }],
    ['post', '/ui/select', { selector: 'select', value: 'a' }],
    ['post', '/ui/scroll', { dy: 1 }],
    ['post', '/ui/wait', { channel: 'note', since: 0 }],
    ['post', '/ui/menu', { path: ['View', 'Actual Size'] }],
    ['get', '/ipc/channels/{channel}', undefined, '/ipc/channels/tree:save'],
    ...Object.entries(document.paths)
      .filter(([path, { get }]) => get?.responses[200].content['application/json'] && !path.includes('{'))
      .map(([path]) => ['get', path]),
    ['post', '/control/reload'],
  ];
  for (const [method, path, body, url = path] of requests) {
    const reply = await app.http(method.toUpperCase(), url, body);
    expect(checkAt(document, path, method, 'responses', '200')(reply), `${path} ${reply.raw.slice(0, 300)}`).toBe(true);
  }
});
