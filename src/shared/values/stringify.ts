/** For pages, where some old libraries give every array a `toJSON`. */
export function stringify(json: unknown): string {
  return JSON.stringify(json, 'toJSON' in Array.prototype ? asItIs : undefined);
}

function asItIs(this: Record<string, unknown>, key: string): unknown {
  return this[key];
}
