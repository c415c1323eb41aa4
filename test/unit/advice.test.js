import { expect, it } from 'vitest';
import { advice, byCaller, mention, option, sentences, stringifyFor, TIMEOUT } from '../../src/shared/advice.ts';

const routes = [
  { name: 'reload', method: 'POST', path: '/control/reload' },
  { name: 'invoke', method: 'POST', path: '/ipc/invoke/CHANNEL' },
  { name: 'click', method: 'POST', path: '/ui/click' },
  { name: 'windows', method: 'GET', path: '/dev/windows' },
];

const worded = (words) =>
  ['http', 'client', 'mcp'].map((caller) => JSON.parse(stringifyFor({ caller, routes }, words)));

it.each([
  [
    advice`Use ${mention('POST /control/reload', { window: 2, force: true })}.`,
    'Use POST /control/reload?window=2&force=true.',
    'Use app.reload({"window":2,"force":true}).',
    'Use the write tool {"route":"reload","options":{"window":2,"force":true}}.',
  ],
  [
    advice`Use ${mention('POST /ipc/invoke/CHANNEL', { channel: 'a:b c$&' })}.`,
    'Use POST /ipc/invoke/a:b%20c%24%26.',
    'Use app.invoke("a:b c$&").',
    'Use the invoke tool {"channel":"a:b c$&"}.',
  ],
  [
    advice`First ${mention('POST /ui/click', {}, { ref: 'e1' })}.`,
    'First POST /ui/click with {"ref":"e1"}.',
    'First app.click({"ref":"e1"}).',
    'First the act tool {"action":"click","ref":"e1"}.',
  ],
  [
    sentences('Choose.', false, undefined, advice`${mention('GET /dev/windows')} lists them.`),
    'Choose. GET /dev/windows lists them.',
    'Choose. app.windows() lists them.',
    'Choose. The read tool {"route":"windows"} lists them.',
  ],
  [
    advice`Add ${TIMEOUT} or ${option('via', 'ipcRenderer')}${byCaller(' to the URL', '')}.`,
    'Add ?timeout=MS or ?via=ipcRenderer to the URL.',
    'Add app.with({ timeout: MS }) or { via: "ipcRenderer" }.',
    'Add "timeout" or "via": "ipcRenderer".',
  ],
])('words advice for each caller: %j', (words, ...expected) => {
  expect(worded(words)).toEqual(expected);
});

it("leaves the app's own text alone, however much it looks like a route or an option", () => {
  const label = 'the GET /dev/windows ?a=b. the end';
  expect(new Set(worded(advice`Nearest: ${label}`))).toEqual(new Set([`Nearest: ${label}`]));
});

it('is worded for curl outside a reply, also after one that could not be written', () => {
  const words = mention('GET /dev/windows');
  expect(() => stringifyFor({ caller: 'mcp', routes }, [words, 1n])).toThrow(TypeError);
  expect(JSON.stringify(words)).toBe('"GET /dev/windows"');
});
