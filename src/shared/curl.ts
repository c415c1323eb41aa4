/** What a curl line needs to reach this server. */
export interface Address {
  port: number;
  needsToken: boolean;
}

export interface ExampleRequest {
  method: string;
  /** With its query, already encoded. */
  path: string;
  body?: string;
  output?: string;
}

/** A line that a POSIX shell runs as it stands, whatever the path and the body hold. */
export function curlLine({ port, needsToken }: Address, { method, path, body, output }: ExampleRequest): string {
  const impliedMethod = body === undefined ? 'GET' : 'POST';
  return [
    'curl',
    method !== impliedMethod && `-X ${method}`,
    needsToken && '-H "Authorization: Bearer $DEV_HARNESS_TOKEN"',
    quote(`localhost:${port}${path}`),
    body !== undefined && `-d ${quote(body)}`,
    output && `-o ${quote(output)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** A name as the end of a URL. `:` and `/` stay readable, unless a client would take a part for `.` or `..`. */
export function encodeName(name: string): string {
  const encoded = encodeURIComponent(name.toWellFormed()).replaceAll('%3A', ':');
  return /(^|\/)\.\.?(\/|$)/.test(name) ? encoded : encoded.replaceAll('%2F', '/');
}

/** The body in a line such as `curlLine` writes. */
export function bodyInCurlLine(line: string): string | undefined {
  const [, quoted, bare] = /\s(?:-d|--data\S*) (?:'((?:'\\''|[^'])*)'|([\w.-]+))/.exec(line) ?? [];
  return quoted?.replaceAll(`'\\''`, "'") ?? bare;
}

function quote(text: string): string {
  return /^[\w@%:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
