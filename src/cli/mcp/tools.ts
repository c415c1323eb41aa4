// The routes that are used most have tools of their own. `read` and `write` reach the rest, and any that is added.
import { commonOptions, routes, type Input } from '../../client/routeTable.js';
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

const named = (...names: string[]): RouteSpec[] =>
  names.flatMap((name) => routes.filter((route) => route.name === name));
const TARGET = ['ref', 'selector', 'role', 'name'];

const SPECIAL: Tool[] = [
  {
    name: 'status',
    description: 'Say which app this is and whether it is ready, and list the running apps. port switches to another.',
    isReadOnly: true,
    routes: named('health'),
    listed: ['wait'],
    own: { port: { type: 'integer' } },
  },
  {
    name: 'channels',
    description: "Find the app's IPC channels, with their descriptions, arguments and source lines.",
    isReadOnly: true,
    routes: named('channels'),
    listed: ['search', 'category', 'maxBytes'],
  },
  {
    name: 'invoke',
    description: 'Call an invoke or send channel through the real page, preload and handler.',
    isReadOnly: false,
    routes: named('invoke'),
    listed: ['effects', 'window', 'timeout', 'pick', 'maxBytes'],
    own: { channel: { type: 'string' }, args: { type: 'array', items: {}, description: 'The list of arguments.' } },
  },
  {
    name: 'state',
    description: "Read the app's state sources, windows and recent errors.",
    isReadOnly: true,
    routes: named('state'),
    listed: ['only', 'pick', 'maxBytes'],
  },
  {
    name: 'logs',
    description: 'Read the logs of the main process and the pages.',
    isReadOnly: true,
    routes: named('logs'),
    listed: ['level', 'search', 'since', 'limit'],
  },
  {
    name: 'snapshot',
    description: 'Read what the window shows, as an outline with refs for act. A target narrows it.',
    isReadOnly: true,
    routes: named('snapshot'),
    listed: ['ref', 'selector', 'window', 'maxBytes'],
  },
  {
    name: 'screenshot',
    description: 'See the window, or one element, even while it is hidden.',
    isReadOnly: true,
    routes: named('screenshot'),
    listed: ['ref', 'selector', 'maxWidth', 'window'],
  },
  {
    name: 'act',
    description:
      'Act as a person would, once the target can take it. fill takes text, press key, select value, scroll dy or to, and clickMenu path.',
    isReadOnly: false,
    routes: named('click', 'fill', 'press', 'select', 'hover', 'scroll', 'clickMenu'),
    chooser: 'action',
    listed: [...TARGET, 'text', 'key', 'value', 'dy', 'to', 'path', 'effects', 'window'],
  },
  {
    name: 'wait',
    description: 'Wait until an element or a text is visible or gone, code is true, or a channel has been used.',
    // It can run code.
    isReadOnly: false,
    routes: named('wait'),
    listed: ['selector', 'text', 'gone', 'js', 'channel', 'timeout'],
  },
  {
    name: 'execute',
    description: 'Run JavaScript in the page or the main process, as the DevTools console would.',
    isReadOnly: false,
    routes: named('execute'),
    listed: ['js', 'process', 'effects', 'window', 'timeout', 'maxBytes'],
  },
];

const others = routes.filter((route) => !SPECIAL.some((tool) => tool.routes.includes(route)));

const general = (name: string, description: string, isReadOnly: boolean): Tool => ({
  name,
  description,
  isReadOnly,
  routes: others.filter(({ method }) => (method === 'GET') === isReadOnly),
  chooser: 'route',
  listed: [],
  own: { options: { type: 'object', additionalProperties: true } },
});

export const TOOLS: Tool[] = [
  ...SPECIAL,
  general(
    'read',
    'Read anything else, such as the IPC trace or what looks broken. The route "routes" explains each route and its options.',
    true,
  ),
  general(
    'write',
    'Do anything else: call a preload function, fail a channel, answer a dialog, set a logpoint, reload or quit. read "routes" explains each.',
    false,
  ),
];

export function inputSchemaOf({ routes: own, chooser, listed, own: extra }: Tool): Record<string, unknown> {
  const options = [...own.flatMap((route) => route.options), ...commonOptions];
  const fields = listed.map((name) => {
    const {
      type,
      enum: words,
      items,
      description,
    } = (options.find((option) => option.name === name) as OptionSpec).schema;
    // The server's instructions explain the options that all routes share.
    const isShared = commonOptions.some((option) => option.name === name);
    return [name, { type, enum: words, items, description: isShared ? undefined : description?.replaceAll('`', '') }];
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

/** How a route is called with these tools. */
export function callInWords(route: RouteSpec, input: Input = {}): string {
  const { name, chooser } = TOOLS.find((tool) => tool.routes.includes(route)) as Tool;
  const hasInput = Object.keys(input).length > 0;
  const given =
    chooser === 'route'
      ? { route: route.name, options: hasInput ? input : undefined }
      : { ...(chooser && { action: route.name }), ...input };
  return `the ${name} tool${chooser || hasInput ? ` ${JSON.stringify(given)}` : ''}`;
}
