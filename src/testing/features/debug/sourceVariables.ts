// What a bundler has named the source's variables. A map's own `names` are often missing and have no scopes, so each
// mention in the source is followed through the map, and the name is read from the running code.
import { decodedMappings, type SourceMapSegment } from '@jridgewell/trace-mapping';
import type { Protocol } from 'devtools-protocol';
import { isAbsolute } from 'node:path';
import { originalPlace, type LoadedMap } from '../../../shared/sourceMapFiles.js';
import { readText } from '../../core/sourceMaps/fileContent.js';
import { inParserThread } from '../syntax/syntax.js';
import type { Mention, VisibleVariable } from '../syntax/visibleVariables.js';
import type { DebugTarget } from './debugTarget.js';
import { inFile, type Script } from './script.js';

export interface SourceVariable extends Omit<VisibleVariable, 'mentions' | 'imported'> {
  /** The variable that holds it in the running code, if the map tells. */
  built?: string;
  /** Where it has become a member of that, as an import or an export does in CommonJS. */
  member?: string;
}

const NAME = String.raw`[\p{ID_Start}$_][\p{ID_Continue}$]*`;
const MEMBER = String.raw`(?:\.(${NAME})|\[["'](${NAME})["']\])?`;
const REFERENCE = new RegExp(String.raw`^(?:\(0, ?)?(${NAME})${MEMBER}${MEMBER}`, 'u');
const KEY = new RegExp(String.raw`^${NAME}\s*:\s*`, 'u');
const NO_VARIABLE =
  /^(?:async|await|class|const|delete|export|false|for|function|if|let|new|null|return|this|throw|true|typeof|var|void|while|yield|__[a-z][a-zA-Z]+)$/;
const REFERENCE_LENGTH = 300;
const SPREAD = '...';

/** For each location, the source's variables there, innermost first. None where there is no map to tell. */
export async function sourceVariables(
  target: DebugTarget,
  script: Script,
  locations: Protocol.Debugger.Location[],
  which: 'at' | 'around',
): Promise<SourceVariable[][]> {
  const [start, loaded] = await Promise.all([script.start(), script.map()]);
  if (!start || !loaded) return locations.map(() => []);
  const lines = (await target.send('Debugger.getScriptSource', { scriptId: script.id })).scriptSource.split('\n');
  const textAt = (line: number, column: number): string => {
    const text = lines[line + start.line - script.firstLine] ?? '';
    const from = column + (line === 0 ? start.column : 0);
    const isMember = text[from - 1] === '.' && !text.endsWith(SPREAD, from);
    return isMember ? '' : text.slice(from, from + REFERENCE_LENGTH);
  };

  const lists = locations.map(async (location) => {
    const { line, column } = inFile(location, start);
    const place = originalPlace(loaded, line, column);
    if (!place) return [];
    const { path } = place;
    const text = loaded.map.sourcesContent?.[loaded.paths.indexOf(path)] ?? (isAbsolute(path) ? readText(path) : '');
    const at = { line: place.line, column: place.column ?? 1 };
    const visible = text ? await inParserThread('variablesAt', path, text, at, which) : [];
    const segments = segmentsFrom(loaded, path);
    return visible.map((variable) => {
      const readings = variable.mentions.flatMap((mention) =>
        (segments.get(`${mention.line - 1}:${mention.column - 1}`) ?? []).flatMap(([builtLine, segment]) => {
          const reading = referenceIn(textAt(builtLine, segment[0]), variable, mention);
          // A segment with a name is sure to be an identifier's.
          return reading ? Array<string>(segment.length === 5 ? 2 : 1).fill(reading) : [];
        }),
      );
      const [built, member] = commonest(readings)?.split('.') ?? [];
      return { name: variable.name, isCaptured: variable.isCaptured, isUsed: variable.isUsed, built, member };
    });
  });
  return Promise.all(lists);
}

/** By `line:column` in that file, each with its line in the running code. */
function segmentsFrom({ map, paths }: LoadedMap, path: string): Map<string, [number, SourceMapSegment][]> {
  const source = paths.indexOf(path);
  const found = new Map<string, [number, SourceMapSegment][]>();
  for (const [line, segments] of decodedMappings(map).entries()) {
    for (const segment of segments) {
      if (segment[1] !== source) continue;
      const key = `${segment[2]}:${segment[3]}`;
      if (!found.get(key)?.push([line, segment])) found.set(key, [[line, segment]]);
    }
  }
  return found;
}

/** The `name` or `name.member` at the start of some running code, which stands for this mention. */
function referenceIn(code: string, { name, imported }: VisibleVariable, mention: Mention): string | undefined {
  const [, built, ...members] = REFERENCE.exec(mention.isShorthand ? code.replace(KEY, '') : code) ?? [];
  if (!built || (built !== name && NO_VARIABLE.test(built))) return undefined;
  const [member, next] = members.filter(Boolean);
  const mayBeMember = imported !== undefined || member === name;
  const isAdded = member !== mention.member || (member === (imported ?? name) && next === member);
  return member && mayBeMember && isAdded ? `${built}.${member}` : built;
}

function commonest(readings: string[]): string | undefined {
  return [...Map.groupBy(readings, (reading) => reading).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}
