// What a bundler has named the source's variables. A map's own `names` are often missing and have no scopes, so each
// mention in the source is followed through the map, and the name is read from the running code.
import { decodedMappings, TraceMap, type SourceMapSegment } from '@jridgewell/trace-mapping';
import { openFile, type FileVersion, type Position } from './sourceFile.js';
import { variablesAt, type Mention, type VisibleVariable } from './visibleVariables.js';

/** One source of a running script. A text is given by its file where it can be, which spares the app's thread. */
export interface BuiltSource {
  source: FileVersion;
  built: FileVersion;
  /** The map's, and the number that the source has in them. */
  mappings: string;
  sourceIndex: number;
  /** How far the mapped code is from the start of `built`, if Electron has wrapped it. */
  shift?: { line: number; column: number };
}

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

/** The source's variables at a place in it, innermost first. Undefined if either text is no longer to be had. */
export function builtNamesAt(script: BuiltSource, at: Position, which: 'at' | 'around'): SourceVariable[] | undefined {
  const [source, running] = [openFile(script.source), openFile(script.built)];
  if (!source || !running) return undefined;
  const { shift = { line: 0, column: 0 } } = script;
  const codeAt = (line: number, column: number): string => {
    const { text } = running;
    const from = running.offsetOf({
      line: line + shift.line + 1,
      column: column + (line === 0 ? shift.column : 0) + 1,
    });
    const isMember = text[from - 1] === '.' && !text.endsWith(SPREAD, from);
    return isMember ? '' : text.slice(from, from + REFERENCE_LENGTH);
  };

  const segments = segmentsFrom(script);
  return variablesAt(source, at, which).map((variable) => {
    const readings = variable.mentions.flatMap((mention) =>
      (segments.get(`${mention.line - 1}:${mention.column - 1}`) ?? []).flatMap(([line, segment]) => {
        const reading = referenceIn(codeAt(line, segment[0]), variable, mention);
        // A segment with a name is sure to be an identifier's.
        return reading ? Array<string>(segment.length === 5 ? 2 : 1).fill(reading) : [];
      }),
    );
    const [built, member] = commonest(readings)?.split('.') ?? [];
    return { name: variable.name, isCaptured: variable.isCaptured, isUsed: variable.isUsed, built, member };
  });
}

type Segments = Map<string, [line: number, SourceMapSegment][]>;
let latest: { mappings: string; sourceIndex: number; segments: Segments } | undefined;

/** By `line:column` in the source, each with its line in the running code. */
function segmentsFrom({ mappings, sourceIndex }: BuiltSource): Segments {
  if (latest?.sourceIndex === sourceIndex && latest.mappings === mappings) return latest.segments;
  const segments: Segments = new Map();
  const lines = decodedMappings(new TraceMap({ version: 3, names: [], sources: [], mappings }));
  for (const [line, onLine] of lines.entries()) {
    for (const segment of onLine) {
      if (segment[1] !== sourceIndex) continue;
      const key = `${segment[2]}:${segment[3]}`;
      if (!segments.get(key)?.push([line, segment])) segments.set(key, [[line, segment]]);
    }
  }
  latest = { mappings, sourceIndex, segments };
  return segments;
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
