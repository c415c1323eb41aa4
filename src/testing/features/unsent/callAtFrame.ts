// Which channel a page meant, read from the code at the call that the bridge refused.
import { orUndefined } from '../../../shared/orUndefined.js';
import { pathOf } from '../../../shared/sourceMapFiles.js';
import type { StackFrame } from '../../../shared/stacks.js';
import type { CallType } from '../../core/ipc/ipcCall.js';
import type { Page } from '../../core/pages/page.js';
import { readText } from '../../core/sourceMaps/fileContent.js';
import { scriptsOf } from '../../core/sourceMaps/pageScripts.js';
import { fetchLocal } from '../../core/sourceMaps/servedScript.js';

export interface MeantCall {
  type: CallType;
  channel?: string;
  /** The name of the exposed function. */
  through?: string;
}

const MAX_CALL_LENGTH = 400;
const CALL = /^([\w$]+)\s*(?:\?\.)?\(/;
const IPC_CALL = String.raw`(invoke|send|sendSync)\s*\(\s*(['"\x60])([^'"\x60\\$]+)\2`;

function meantBy(match: RegExpMatchArray | null | undefined): MeantCall | undefined {
  return match ? { type: match[1] === 'invoke' ? 'invoke' : 'send', channel: match[3] } : undefined;
}

/** V8 puts a frame at the name of the function that it calls. */
export async function callAtFrame(page: Page, { path, line = 1, column = 1 }: StackFrame): Promise<MeantCall> {
  const lines = (await textOf(page, path))?.split('\n', line + 2).slice(line - 1) ?? [];
  const code = lines.join('\n').slice(column - 1, column - 1 + MAX_CALL_LENGTH);
  const through = CALL.exec(code)?.[1];
  if (!through) return { type: 'invoke' };
  return meantBy(code.match(`^${IPC_CALL}`)) ?? inPreload(page, through) ?? { type: 'invoke', through };
}

/** For a function that passes its arguments straight on, as in `save: (note) => ipcRenderer.invoke('notes:save', note)`. */
function inPreload(page: Page, name: string): MeantCall | undefined {
  const head = String.raw`(?<![\w$.])${name.replaceAll('$', '\\$')}\s*(?::\s*(?:async\b\s*)?(?:function\s*)?)?`;
  const toBody = String.raw`(?:\([^()]*\)|[\w$]+)\s*(?:=>\s*)?(?:\{\s*)?(?:return\s+)?(?:await\s+)?[\w$.]+\.`;
  const texts = Array.from(scriptsOf(page).preloaded, ({ path }) => readText(path) ?? '');
  const [only, other] = texts.join('\n').matchAll(new RegExp(head + toBody + IPC_CALL, 'g'));
  return other ? undefined : meantBy(only);
}

/** A page can put any path into a stack, so this reads only a script that has the origin of the page itself. */
async function textOf({ contents }: Page, address: string): Promise<string | undefined> {
  const [url, own] = [URL.parse(address), URL.parse(contents.getURL())];
  if (!url || url.protocol !== own?.protocol || url.host !== own.host) return undefined;
  if (url.protocol === 'file:')
    return /\.(?:[cm]?js|html?)$/.test(url.pathname) ? orUndefined(() => readText(pathOf(address, ''))) : undefined;
  // To ask for a page again could do what its first request did.
  return /\.(?!html?$)\w+$/.test(url.pathname) ? fetchLocal(contents.session, url) : undefined;
}
