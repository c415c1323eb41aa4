import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { readMetadataFile } from '../../src/shared/run/metadataFile.ts';
import { tempFolder } from '../support/appFolder.js';
import { remove } from '../support/launch.js';

async function read(content) {
  const folder = await tempFolder();
  onTestFinished(() => remove(folder));
  await writeFile(join(folder, 'channels.json'), content);
  return readMetadataFile(join(folder, 'channels.json'));
}

it('reads a file as Windows saves it, with keys that repeat only in different objects', async () => {
  const metadata = {
    'a:b': { description: '{"a:b": 1, "a:b": 2}', example: [{ id: 1 }, { id: 2 }] },
    c: { description: 'ü' },
  };
  expect(await read(`\uFEFF${JSON.stringify(metadata, null, 2).replaceAll('\n', '\r\n')}`)).toEqual(metadata);
});

it.each([
  ['{ "fs:read": { "descripton": "" } }', 'metadata["fs:read"]: there is no "descripton" (nearest: description)'],
  ['{ "ping": { "args": ["a"] } }', 'metadata.ping.args: must be a string'],
  ['{ "ping": "Says pong." }', 'metadata.ping: must be an object'],
  ['{ "ping": null }', 'metadata.ping: must be an object'],
  ['[]', 'metadata: must be an object'],
  ['{ "ping": {}, "p\\u0069ng": {} }', '"p\\u0069ng" is there twice'],
  ['{ "ping": { "args": "", "args": "" } }', '"args" in "ping" is there twice'],
  ['{\n  "ping": {},\n}', 'line 3'],
  ['', 'not JSON'],
  ['{ "ping": { "example": 12345678901234567890 } }', '12345678901234567890 has more digits'],
  [Buffer.from('\uFEFF{}', 'utf16le'), 'save it as UTF-8'],
])('names the mistake in %s', async (content, cause) => {
  await expect(read(content)).rejects.toThrow(cause);
  await expect(read(content)).rejects.toThrow('channels.json');
});
