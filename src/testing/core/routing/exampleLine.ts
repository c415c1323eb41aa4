import { curlLine, type Address } from '../../../shared/curl.js';
import type { Route } from './route.js';

export function exampleLine({ method, path, example }: Route, address: Address): string {
  const body = example?.body === undefined ? undefined : JSON.stringify(example.body);
  return curlLine(address, { method, path: example?.path ?? path, body, output: example?.output });
}
