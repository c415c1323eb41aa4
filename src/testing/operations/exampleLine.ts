import { curlLine, type Address } from '../curl.js';
import type { Operation } from './operation.js';

export function exampleLine({ method, path, example }: Operation, address: Address): string {
  const body = example?.body === undefined ? undefined : JSON.stringify(example.body);
  return curlLine(address, { method, path: example?.path ?? path, body, output: example?.output });
}
