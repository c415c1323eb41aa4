import { stripVTControlCharacters } from 'node:util';
import QuickLRU from 'quick-lru';

/** The first line that pino-pretty makes of a record. The fields follow, on that line or indented below it. */
const PRETTY_RECORD = /^(?:\[[^\]]*\] )?(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)(?: \([^)]*\))?: ?(.*)/;

/** Without colour codes, and without the empty ones. */
export const linesOf = (text: string): string[] =>
  stripVTControlCharacters(text)
    .split(/[\r\n]+/)
    .map((line) => line.trimEnd())
    .filter(Boolean);

/** A checksum, since thousands of lines would take megabytes. zlib is not imported, as most apps never get here. */
const keyOf = (kind: 'line' | 'record', text: string): string =>
  [kind, text.length, process.getBuiltinModule('node:zlib').crc32(text)].join();

/** Lines that are in the logs already, and that may yet turn up in some output. */
export class Echoes {
  private readonly counts: QuickLRU<string, number>;
  private isInRecord = false;

  /** Whoever passes a line on may put up to three of `prefix` before it. */
  constructor(
    maxSize: number,
    private readonly prefix: RegExp,
  ) {
    this.counts = new QuickLRU({ maxSize });
  }

  expect(text: string, withinMs?: number): void {
    for (const line of linesOf(text)) this.count(keyOf('line', line.trim()), withinMs);
  }

  /** A record of pino's is printed as it is, or by pino-pretty. */
  expectRecord(json: string, message: string): void {
    this.expect(json);
    this.count(keyOf('record', linesOf(message)[0]?.trim() ?? ''));
  }

  /** Whether this line, which has no colour codes, was expected. Each one is so once. */
  take(line: string): boolean {
    if (this.counts.size === 0) return false;
    const isField = this.isInRecord && line.startsWith('    ');
    this.isInRecord = isField;
    let rest = line.trim();
    for (let prefixes = 0; prefixes <= 3 && rest; prefixes++) {
      const isLine = this.takeKey(keyOf('line', rest));
      this.isInRecord ||= this.takeRecord(rest);
      if (isLine || this.isInRecord) return true;
      rest = this.prefix.test(rest) ? rest.replace(this.prefix, '') : '';
    }
    return false;
  }

  private takeRecord(line: string): boolean {
    const message = PRETTY_RECORD.exec(line)?.[1];
    if (message === undefined) return false;
    const withoutFields = message.split(/ ?\{"/, 1)[0] as string;
    return this.takeKey(keyOf('record', message)) || this.takeKey(keyOf('record', withoutFields));
  }

  private count(key: string, maxAge?: number): void {
    this.counts.set(key, (this.counts.get(key) ?? 0) + 1, { maxAge });
  }

  private takeKey(key: string): boolean {
    const count = this.counts.get(key) ?? 0;
    if (count > 1) this.counts.set(key, count - 1, { maxAge: this.counts.expiresIn(key) });
    else this.counts.delete(key);
    return count > 0;
  }
}
