import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { asFailure, type FailureReply } from '../../../shared/failure.js';
import { listWindows } from '../../core/pages/windowList.js';
import { readSource, resolveSource, SOURCE_TIMEOUT_MS, sourceNames } from './readState.js';
import type { Json } from '../../../shared/values/json.js';
import { text } from '../../core/routing/inputs.js';
import { defineRoute } from '../../core/routing/route.js';
import { outputs } from '../../core/routing/outputs.js';

const full = defineRoute({
  name: 'state',
  method: 'GET',
  path: '/dev/state-full',
  summary: 'Read every state source at once.',
  details:
    "`data: { SOURCE: value }`. The sources are the app's own, and `app`, `windows`, `renderer`, `processes`, `ipc` and `recentErrors`. One that throws or takes over 2 s goes under `errors: { SOURCE: envelope }` and costs no other.",
  input: z.object({ only: text().optional().describe('Source names, separated by commas.') }),
  output: outputs.fields,
  async handle({ only = '' }, { harness, window, deadline }) {
    const asked = only.split(',').flatMap((name) => name.trim() || []);
    const names = asked.length > 0 ? [...new Set(asked.map(resolveSource))] : sourceNames();
    const target = { window, deadline: deadline.within(SOURCE_TIMEOUT_MS) };
    const results = await Promise.allSettled(names.map((name) => readSource(harness, name, target)));

    const values: [string, Json][] = [];
    const errors: [string, FailureReply][] = [];
    for (const [index, result] of results.entries()) {
      const name = names[index] as string;
      if (result.status === 'fulfilled') values.push([name, result.value]);
      else errors.push([name, asFailure(result.reason).reply]);
    }
    return { ...ok(Object.fromEntries(values)), errors: errors.length > 0 ? Object.fromEntries(errors) : undefined };
  },
});

const single = defineRoute({
  name: 'stateOf',
  method: 'GET',
  path: '/dev/SOURCE-state',
  summary: 'Read one state source.',
  details:
    "`data` is the source's value. It has 2 s, unless `timeout` gives it more. In `/dev/renderer-state`, `page` is what the page's `window.__devHarnessState()` returns.",
  input: z.object({ source: text() }),
  output: outputs.any,
  example: { path: '/dev/renderer-state' },
  async handle({ source }, { harness, window, deadline, timeout = SOURCE_TIMEOUT_MS }) {
    return ok(await readSource(harness, resolveSource(source), { window, deadline: deadline.within(timeout) }));
  },
});

const windows = defineRoute({
  name: 'windows',
  method: 'GET',
  path: '/dev/windows',
  summary: 'List the windows, views and webviews. Their ids are what ?window= takes.',
  details:
    '`data: [{ id, type, url, title, visible, default, status, hasBridge, focused, minimized, bounds, pid }]`. `type` is `window`, `view` or `webview`. `status` is `empty`, `loading`, `ready`, `busy` (it has left a request unanswered) or `crashed`.',
  input: z.object({}),
  output: outputs.windows,
  handle: (_input, { harness }) => ok(listWindows(harness.pages)),
});

export const stateOperations = [full, single, windows];
