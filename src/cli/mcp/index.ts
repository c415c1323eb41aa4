import { McpServer, type StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Input } from '../../client/routeTable.js';
import { readOptions, USAGE, UsageError } from '../usage.js';
import { Session } from './session.js';
import { inputSchemaOf, TOOLS, type Tool } from './tools.js';

declare const PACKAGE_VERSION: string;

const INSTRUCTIONS = `Sees and drives a running Electron app. The loop: find a channel with channels, call it with invoke and effects: true, then look with snapshot or screenshot. After an edit, call status with wait and fresh: true. If the app has crashed or frozen, use write with the route restart. A failure says what to do next. Where they apply, the tools also take window (an id), timeout (ms), pick (a path in data) and maxBytes (20000 unless you ask for more). Replies leave out what is empty or usual, unless brief is false. What JSON lacks is tagged: {"$js":"Date","value":"2030-01-31"}.`;

export async function mcp(args: string[]): Promise<void> {
  const { values, rest, wantsHelp } = readOptions(args, { port: 'string' });
  if (wantsHelp) return console.log(USAGE);
  if (rest.length > 0) throw new UsageError(`mcp takes no "${rest[0]}". To name a port: mcp --port N`);
  const session = new Session(values.port);
  serveStdio(() => {
    const server = new McpServer(
      { name: 'electron-dev-harness', version: PACKAGE_VERSION },
      { instructions: INSTRUCTIONS },
    );
    for (const tool of TOOLS) {
      const { name, description, isReadOnly } = tool;
      const annotations = { readOnlyHint: isReadOnly, ...(isReadOnly && { openWorldHint: false }) };
      server.registerTool(name, { description, annotations, inputSchema: unchecked(tool) }, (input, { mcpReq }) =>
        session.call(tool, input, mcpReq.signal),
      );
    }
    return server;
  });
}

/** The harness checks the input, since its refusals say what to send instead. */
function unchecked(tool: Tool): StandardSchemaWithJSON<Input, Input> {
  const describe = (): Record<string, unknown> => inputSchemaOf(tool);
  return {
    '~standard': {
      version: 1,
      vendor: 'electron-dev-harness',
      validate: (value) => ({ value: (value ?? {}) as Input }),
      jsonSchema: { input: describe, output: describe },
    },
  };
}
