// Comments are read from the lines and not from a tree, so that a bundle need not be parsed for them.
import { openFile, type FileVersion, type Position, type SourceFile } from './sourceFile.js';

const MAX_LINES = 60;
/** Of a minified file, no line is a comment. */
const MAX_LINE_LENGTH = 1000;
const CALL_LENGTH = 200;

const FOR_TOOLS =
  /^(?:eslint|tslint|prettier-|biome-|oxlint|istanbul |[cv]8 ignore|@ts-|[#@]__|#(?:end)?region|global )/;
const A_TASK = /^(?:TODO|FIXME|XXX|HACK)\b/;
/** A ruler makes it the heading of all that follows. A lone path is a bundler's heading. */
const HEADING = /[-=*#~_/─━═]{3,}(?:\s|$)|^[-=─━═]{2}|^MARK:|^\S+\.[cm]?[jt]sx?$|^(?:Copyright|SPDX-)|@license/;
const CODE = /^[)}\]]+[;,]?$|[{(]$|\);$|^[\w$.]+\(.*\)$|^(?:const|let|var|import) .*[=;'"]/;

/** The lines of the comment that ends directly above this line, without its marks. */
export function commentAbove(file: SourceFile, line: number): string[] {
  const lines: string[] = [];
  let isInBlock = false;
  for (let above = line - 1; above > 0 && above >= line - MAX_LINES; above--) {
    const text = file.line(above).trim();
    if (text.length > MAX_LINE_LENGTH) break;
    if (!isInBlock && text.startsWith('//')) {
      const words = text.replace(/^\/\/\/?\s*/, '');
      if (!FOR_TOOLS.test(words)) lines.unshift(words);
      continue;
    }
    if (!isInBlock && (lines.length > 0 || !text.endsWith('*/'))) break;
    isInBlock = true;
    lines.unshift(text.replace(/\s*\*\/$/, '').replace(/^(?:\/\*[*!]?|\*(?!\*))\s*/, ''));
    if (text.startsWith('/*')) return lines.filter((words) => !FOR_TOOLS.test(words));
    // It belongs to the code before it.
    if (text.includes('/*') && !text.startsWith('*')) break;
  }
  return isInBlock ? [] : lines;
}

/** Its first paragraph, if that says what the code below does. */
export function summaryOf(comment: string[]): string | undefined {
  if (comment.some((line) => HEADING.test(line))) return undefined;
  const [paragraph = ''] = comment
    .join('\n')
    .replace(/^@desc(?:ription)?\b:?/m, '')
    .trim()
    .split(/\n\n|(?:^|\s)@(?:param|returns?|throws|type|see|example)\b|(?:^|\n)@/);
  const lines = paragraph.split('\n');
  if (lines.some((line) => CODE.test(line))) return undefined;
  const task = lines.findIndex((line) => A_TASK.test(line));
  return (task < 0 ? lines : lines.slice(0, task)).join(' ').trim() || undefined;
}

/** What JSDoc's `@param` tags say, by the parameter's name. */
export function documentedTypes(comment: string[]): Map<string, { type: string; isOptional: boolean }> {
  const tags = comment.join(' ').matchAll(/@param\s+\{([^@]*?)\}\s+(\[?)([\w$]+)(?![\w$.[])/g);
  return new Map(
    Array.from(tags, ([, type = '', bracket, name = '']) => [name, { type, isOptional: bracket === '[' }]),
  );
}

/** The comment above a call, if that call names this channel, as a string or by a constant such as `Channels.save`. */
export function commentOnRegistration(version: FileVersion, at: Position, channel: string): string | undefined {
  const file = openFile(version);
  if (!file) return undefined;
  const start = file.offsetOf({ line: at.line, column: 1 });
  const call = file.text.slice(start, start + CALL_LENGTH + channel.length);
  const [, quoted, constant] =
    /^[ \t]*[\w$.?]+(?:<[^()]*>)?\(\s*(?:\{\s*\w+:\s*)?(?:['"`](.*?)['"`]|([A-Z][\w$.]*)\s*,)/.exec(call) ?? [];
  return quoted === channel || constant ? summaryOf(commentAbove(file, at.line)) : undefined;
}
