// The routes that are used most have MCP tools of their own. `read` and `write` reach the rest, and any that is added.
import type { RouteHead } from './routeSpec.js';

const OWN_TOOLS = ['channels', 'invoke', 'state', 'logs', 'snapshot', 'screenshot', 'wait', 'execute'];
const ACTIONS = ['click', 'fill', 'press', 'select', 'hover', 'drag', 'scroll', 'clickMenu'];

/** `chooser` is the field that chooses among a tool's routes. */
export function toolOf({ name, method }: RouteHead): { tool: string; chooser?: 'action' | 'route' } {
  if (name === 'health' || OWN_TOOLS.includes(name)) return { tool: name === 'health' ? 'status' : name };
  if (ACTIONS.includes(name)) return { tool: 'act', chooser: 'action' };
  return { tool: method === 'GET' ? 'read' : 'write', chooser: 'route' };
}

export function toolCallInWords(route: RouteHead, input: Record<string, unknown> = {}): string {
  const { tool, chooser } = toolOf(route);
  const hasInput = Object.keys(input).length > 0;
  const fields = chooser === 'route' ? { options: hasInput ? input : undefined } : input;
  return `the ${tool} tool${chooser || hasInput ? ` ${JSON.stringify({ ...(chooser && { [chooser]: route.name }), ...fields })}` : ''}`;
}
