import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { badOption, conflict, type Reply } from '../../../shared/failure.js';
import { describeWindow, windowEntry } from '../../core/pages/windowList.js';
import { flag, integer } from '../../core/routing/inputs.js';
import { defineRoute, featureRoutes, type Context } from '../../core/routing/route.js';
import { quitApp } from './quit.js';
import { reloadPage } from './reload.js';
import { controlFeature } from './setup.js';
import { focusWindow, resizeWindow } from './windowControl.js';

const MAX_SIDE = 16_384;

const force = flag().default(false).describe('Go ahead even if unsaved work is lost.');

/** An app often asks about unsaved work in a dialog, which would block it. */
function answeringDialogs<Data>(context: Context, work: () => Promise<Reply<Data>>): Promise<Reply<Data>> {
  return context.requests.run(context, (scope) => context.requests.within(scope, work));
}

const reload = defineRoute('POST /control/reload', {
  name: 'reload',
  summary: 'Reload a page, also a crashed or hung one, and answer once it is ready.',
  details:
    "`data` is the page's entry in `/dev/windows`. A `beforeunload` veto, also a webview's, an open `alert()` or `confirm()`, or a hung page whose process other pages share, answers `CONFLICT`. A page that is silent for 2 s has its script stopped, after which it can still veto. Only if that fails, and it has no `beforeunload` listener, is its renderer killed. `data.rescue` is then `stopped-script` or `killed-renderer`.",
  input: z.object({ force }),
  output: windowEntry.extend({ rescue: z.enum(['stopped-script', 'killed-renderer']).optional() }),
  handle: (input, context) =>
    answeringDialogs(context, async () => {
      const { pages } = context;
      const { page, rescue } = await reloadPage(pages, context, input.force);
      return ok({ ...describeWindow(pages, page), rescue });
    }),
});

const focus = defineRoute('POST /control/focus', {
  name: 'focus',
  summary: 'Show a window and give it the focus.',
  details: "`data` is the page's entry in `/dev/windows`. No other route takes the focus.",
  output: windowEntry,
  async handle(_input, context) {
    const { pages } = context;
    return ok(describeWindow(pages, await focusWindow(pages, context)));
  },
});

const resize = defineRoute('POST /control/resize', {
  name: 'resize',
  summary: 'Set the size of a window.',
  details:
    "`data` is the page's entry in `/dev/windows`. Its `bounds` give the size that the window took, which the app's minimum or the screen may limit.",
  input: z.object({
    width: integer(1, MAX_SIDE).optional().describe('The outer width. The default is to keep it.'),
    height: integer(1, MAX_SIDE).optional().describe('The outer height. The default is to keep it.'),
  }),
  output: windowEntry,
  example: { body: { width: 1200, height: 800 } },
  async handle(size, context) {
    if (size.width === undefined && size.height === undefined)
      throw badOption('Neither width nor height was given.', 'Send, for example, {"width":1200,"height":800}.');
    const { pages } = context;
    const { windowBounds, ...entry } = describeWindow(pages, await resizeWindow(pages, context, size));
    return ok({ ...entry, bounds: windowBounds ?? entry.bounds });
  },
});

const quit = defineRoute('POST /control/quit', {
  name: 'quit',
  summary: 'Quit the app, with app.quit().',
  details:
    'The reply is sent as the process ends. A `beforeunload` veto answers `CONFLICT`, and so does an app that is still running after 5 s.',
  input: z.object({ force }),
  output: z.object({ quit: z.boolean() }),
  replyOnQuit: ok({ quit: true }),
  handle: (input, context) => answeringDialogs(context, () => quitApp(context, input.force, 'POST /control/quit')),
});

/** Only the first step is the app's, and the rest is up to `run`. */
const restart = defineRoute('POST /control/restart', {
  name: 'restart',
  summary: 'Start the command of run again, and answer once a window can take calls.',
  gist: 'Restart the app',
  details:
    'It quits the app as `/control/quit` does, ends the command and all that it started, and starts it anew. A blocked app is killed. The default `timeout` is 120 s. If the new start fails, the reply [says how](restarts.md).',
  input: z.object({ force }),
  output: z.object({ pid: z.number() }),
  replyOnQuit: ok({ pid: process.pid }),
  handle(input, context) {
    if (context.run) return answeringDialogs(context, () => quitApp(context, input.force, 'POST /control/restart'));
    throw conflict(
      'needs-run',
      'Only run can start the app again, and this app has none.',
      'Start it with: npx electron-dev-harness run --keep -- npm run dev',
    );
  },
});

export const controlRoutes = featureRoutes(controlFeature, [reload, focus, resize, quit, restart]);
