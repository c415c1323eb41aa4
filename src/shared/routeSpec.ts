// A route as plain JSON, for what runs outside the app or describes it.
import type { z } from 'zod';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export interface OptionSpec {
  name: string;
  required: boolean;
  schema: JsonSchema;
}

export interface RouteHead {
  /** Of the client's method, and in OpenAPI and MCP. */
  name: string;
  method: 'GET' | 'POST' | 'DELETE';
  /** A word in capitals stands for the input field of that name. */
  path: string;
  summary: string;
  /** For the index, where the summary's first clause is too long or says too little. */
  gist?: string;
  /** How `data` is sent, if not in an envelope: its fields beside `ok`, by itself, as a PNG, or as a stream. */
  answers?: 'fields' | 'document' | 'image' | 'events';
}

export interface RouteSpec extends RouteHead {
  /** The input field that is the path's word in capitals. */
  parameter?: string;
  takesArguments: boolean;
  options: OptionSpec[];
}

/** The field that a method also takes as a bare string, as in `app.execute('document.title')`. */
export function shorthandOf({ parameter, options }: RouteSpec): string | undefined {
  return parameter ?? options.find(({ name, required }) => name === 'js' && required)?.name;
}
