import { commonOptions, routes } from '../../client/routeTable.js';
import { toolOf } from '../../shared/mcpTools.js';
import type { OptionSpec, RouteSpec } from '../../shared/routeSpec.js';

export interface Tool {
  name: string;
  description: string;
  isReadOnly: boolean;
  routes: RouteSpec[];
  /** The field that chooses among several routes. */
  chooser?: 'action' | 'route';
  /** The routes' options that it lists. It passes on the others too. */
  listed: string[];
  own?: Record<string, object>;
}

const TARGET = ['ref', 'selector', 'role', 'name', 'hasText', 'position'];

const ANY_OPTIONS = { listed: [], own: { options: { type: 'object', additionalProperties: true } } };

const DEFINITIONS: Omit<Tool, 'routes' | 'chooser' | 'isReadOnly'>[] = [
  {
    name: 'status',
    description: 'Say which app this is and whether it is ready, and list the running apps. port switches to another.',
    listed: ['wait', 'fresh'],
    own: { port: { type: 'integer' } },
  },
  {
    name: 'channels',
    description: "Find the app's IPC channels, with their descriptions, arguments and source lines.",
    listed: ['search', 'category', 'maxBytes'],
  },
  {
    name: 'invoke',
    description: 'Call an invoke or send channel through the real page, preload and handler.',
    listed: ['effects', 'ran', 'profile', 'window', 'timeout', 'pick', 'maxBytes'],
    own: { channel: { type: 'string' }, args: { type: 'array', items: {}, description: 'The list of arguments.' } },
  },
  {
    name: 'state',
    description: "Read the app's state sources, windows and recent errors.",
    listed: ['only', 'pick', 'maxBytes'],
  },
  {
    name: 'logs',
    description: 'Read the logs of the main process and the pages.',
    listed: ['level', 'search', 'since', 'limit'],
  },
  {
    name: 'snapshot',
    description: 'Read what the window shows, as an outline with refs for act. A target narrows it.',
    listed: ['ref', 'selector', 'window', 'maxBytes'],
  },
  {
    name: 'screenshot',
    description: 'See the window, or one element, even while it is hidden.',
    listed: ['ref', 'selector', 'maxWidth', 'window'],
  },
  {
    name: 'act',
    description:
      'Act as a person would, once the target can take it. fill takes text, press key, select value, scroll dy or to, clickMenu path, and drag from and to (each a target), or files and to. effects shows what changed on screen.',
    listed: [
      ...TARGET,
      'text',
      'key',
      'value',
      'dy',
      'from',
      'to',
      'files',
      'path',
      'effects',
      'ran',
      'profile',
      'window',
    ],
  },
  {
    name: 'wait',
    description: 'Wait until an element or a text is visible or gone, code is true, or a channel has been used.',
    listed: ['selector', 'text', 'gone', 'js', 'channel', 'timeout'],
  },
  {
    name: 'execute',
    description: 'Run JavaScript in the page or the main process, as the DevTools console would.',
    listed: ['js', 'process', 'effects', 'window', 'timeout', 'maxBytes'],
  },
  {
    name: 'read',
    description:
      'Read anything else, such as the IPC trace, HTTP requests or what looks broken. The route "routes" explains each route and its options.',
    ...ANY_OPTIONS,
  },
  {
    name: 'write',
    description:
      'Do anything else: call a preload function, fail a channel or a request, answer a dialog, set a logpoint, find a leak, reload, restart or quit. read "routes" explains each.',
    ...ANY_OPTIONS,
  },
];

export const TOOLS: Tool[] = DEFINITIONS.flatMap((tool) => {
  const own = routes.filter((route) => toolOf(route).tool === tool.name);
  const isReadOnly = own.every(({ method }) => method === 'GET');
  return own[0] ? { ...tool, routes: own, isReadOnly, chooser: toolOf(own[0]).chooser } : [];
});

export function inputSchemaOf({ routes: own, chooser, listed, own: extra }: Tool): Record<string, unknown> {
  const options = [...own.flatMap((route) => route.options), ...commonOptions];
  const fields = listed.map((name) => {
    const [{ schema }, ...namesakes] = options.filter((option) => option.name === name) as [
      OptionSpec,
      ...OptionSpec[],
    ];
    // The tool's description explains a name that means something else on each of its routes.
    const isAlike = (key: 'type' | 'description'): boolean =>
      namesakes.every((other) => other.schema[key] === schema[key]);
    if (!isAlike('type')) return [name, {}];
    const { type, enum: words, items, description } = schema;
    // The server's instructions explain the options that all routes share.
    const isExplained = !isAlike('description') || commonOptions.some((option) => option.name === name);
    return [
      name,
      { type, enum: words, items, description: isExplained ? undefined : description?.replaceAll('`', '') },
    ];
  });
  const [{ parameter, options: first }] = own as [RouteSpec];
  return {
    type: 'object',
    properties: {
      ...(chooser && { [chooser]: { type: 'string', enum: own.map(({ name }) => name) } }),
      ...extra,
      ...Object.fromEntries(fields),
    },
    required: chooser
      ? [chooser]
      : [...(parameter ? [parameter] : []), ...first.filter(({ required }) => required).map(({ name }) => name)],
  };
}
