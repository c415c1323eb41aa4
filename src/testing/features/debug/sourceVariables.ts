import { encodedMappings } from '@jridgewell/trace-mapping';
import type { Protocol } from 'devtools-protocol';
import { isAbsolute } from 'node:path';
import { originalPlace } from '../../../shared/sourceMapFiles.js';
import type { SourceVariable } from '../syntax/builtNames.js';
import { inParserThread } from '../syntax/syntax.js';
import type { DebugTarget } from '../../core/debugger/debugTarget.js';
import { inFile, type Script } from '../../core/debugger/script.js';

/** For each location, the source's variables there, innermost first. None where there is no map to tell. */
export async function sourceVariables(
  target: DebugTarget,
  script: Script,
  locations: Protocol.Debugger.Location[],
  which: 'at' | 'around',
): Promise<SourceVariable[][]> {
  const [start, loaded] = await Promise.all([script.start(), script.map()]);
  if (!start || !loaded) return locations.map(() => []);
  const { scriptSource } = await target.send('Debugger.getScriptSource', { scriptId: script.id });
  const running = {
    built: { path: script.path, text: scriptSource },
    mappings: encodedMappings(loaded.map),
    shift: { line: start.line - script.firstLine, column: start.column },
  };
  const lists = locations.map(async (location) => {
    const position = inFile(location, start);
    const place = originalPlace(loaded, position.line, position.column);
    if (!place) return [];
    const { path, line, column = 1 } = place;
    const sourceIndex = loaded.paths.indexOf(path);
    const text = loaded.map.sourcesContent?.[sourceIndex] ?? undefined;
    // A page's map can name any path, so only the map of the main process leads to the disk.
    if (text === undefined && (target.window !== undefined || !isAbsolute(path))) return [];
    const built = { ...running, source: { path, text }, sourceIndex };
    return (await inParserThread('builtNamesAt', built, { line, column }, which)) ?? [];
  });
  return Promise.all(lists);
}
