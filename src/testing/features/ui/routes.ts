import { z } from 'zod';
import { advice, option } from '../../../shared/advice.js';
import { badOption } from '../../../shared/failure.js';
import { typeOf } from '../../core/pages/placement.js';
import { choice, flag, integer, text } from '../../core/routing/inputs.js';
import { defineRoute, featureRoutes } from '../../core/routing/route.js';
import { actionRoutes } from './actionRoutes.js';
import { anomaliesOutput, findAnomalies } from './anomalies/findAnomalies.js';
import { ANOMALY_KINDS } from './anomalies/kinds.js';
import { list, locatorOptions, shownText, textLocatorOptions } from './inputs.js';
import { menuRoutes } from './menu/routes.js';
import { replyFromPage } from './replyFromPage.js';
import { takeScreenshot } from './screenshot/takeScreenshot.js';
import { uiFeature } from './setup.js';
import { DEFAULT_SNAPSHOT_BYTES, snapshotOutput, takeSnapshot } from './snapshot/takeSnapshot.js';
import { locatorIn, sceneFor } from './targets/locator.js';
import { waited, waitForChannel, waitForCode, waitToSee } from './wait.js';

const READ = { intent: 'read', isPatient: false } as const;

const snapshot = defineRoute('GET /ui/snapshot', {
  name: 'snapshot',
  summary: 'Read what the window shows, as an outline with a ref for each thing that can be acted on.',
  details: `With a target it shows only that, and all matches of a selector. It is cut to ${DEFAULT_SNAPSHOT_BYTES / 1000} KB unless \`maxBytes\` says otherwise, and \`data.cut\` then says how to narrow it. See [The snapshot](ui.md#the-snapshot).`,
  input: z.object(textLocatorOptions),
  output: snapshotOutput,
  handle(input, context) {
    const locator = locatorIn(input, input.text);
    return replyFromPage(context, locator, READ, (scene) =>
      takeSnapshot(scene, context.redactor, locator, context.maxBytes),
    );
  },
});

const screenshot = defineRoute('GET /ui/screenshot', {
  name: 'screenshot',
  summary: 'Take a PNG of the window or of one element, also of a hidden or minimised window.',
  details: 'The reply is the picture, or a failure in JSON. See [Screenshots](screenshots.md#screenshots).',
  input: z.object({
    ...textLocatorOptions,
    maxWidth: integer(1).optional().describe('Scales a wider picture down to this many pixels.'),
  }),
  output: z.unknown(),
  answers: 'image',
  example: { output: 'screenshot.png' },
  handle(input, context) {
    if (context.askedBytes)
      throw badOption('A picture cannot be cut to maxBytes.', advice`Make it smaller with ${option('maxWidth', 'N')}.`);
    const locator = locatorIn(input, input.text);
    const named = locator || context.window === undefined ? undefined : context.pages.get(context.window);
    // The picture of a window's own page has the views that lie on it.
    const isWhole =
      sceneFor(context.pages, locator, context.window).isWhole ||
      (named !== undefined && typeOf(named.contents) === 'window');
    return replyFromPage(context, locator, { intent: 'watch', isPatient: false, isExclusive: true, isWhole }, (scene) =>
      takeScreenshot(context, scene, locator, input.maxWidth),
    );
  },
});

const wait = defineRoute('POST /ui/wait', {
  name: 'wait',
  summary: 'Wait until an element or a text is visible or gone, code is true, or a channel has been used.',
  details:
    'Give a target, `text`, both, `js` or `channel`. `data` is `{ visible }` or `{ gone }`, `{ value }` for `js`, and the trace entry for `channel`. See [Waiting](ui.md#waiting).',
  input: z.object({
    ...locatorOptions,
    text: shownText().optional().describe('Visible text, in any case. With a target, inside that.'),
    gone: flag().default(false).describe('Wait until the target or the text is not visible.'),
    js: text().optional().describe('Code that is run in the page until it is truthy.'),
    channel: text()
      .optional()
      .describe('An invoke that has ended, a send or a push. A `*` at the end matches any rest.'),
    since: integer(0).optional().describe('For `channel`: only what came after this `cursor` of the trace.'),
  }),
  output: waited,
  body: 'script',
  example: { body: { selector: 'body' } },
  handle({ text: shown, gone, js, channel, since, ...target }, context) {
    const locator = locatorIn(target);
    const ways = [locator ?? shown, js, channel].filter((way) => way !== undefined);
    const isMisplaced = (gone && (js ?? channel) !== undefined) || (since !== undefined && channel === undefined);
    if (ways.length !== 1 || isMisplaced) {
      throw badOption(
        ways.length === 0 ? 'Nothing to wait for was given.' : 'These options do not go together.',
        'Send one of {"selector":"…"}, {"text":"…"}, {"js":"…"} or {"channel":"…"}. "gone" goes with the first two, and "since" with the last.',
      );
    }
    if (channel !== undefined) return waitForChannel(context, channel, since);
    return js === undefined ? waitToSee(context, { locator, text: shown, gone }) : waitForCode(context, js);
  },
});

const anomalies = defineRoute('GET /dev/ui-anomalies', {
  name: 'anomalies',
  summary: 'Find what looks broken: cut text, covered controls, broken images, a visible undefined and more.',
  details: 'See [Anomalies](screenshots.md#anomalies).',
  input: z.object({
    kind: list(choice(ANOMALY_KINDS), (kinds) => kinds.split(',').filter((kind) => kind.trim()))
      .optional()
      .describe('Only these kinds, separated by commas.'),
  }),
  output: anomaliesOutput,
  handle: ({ kind }, context) =>
    replyFromPage(context, undefined, READ, (scene) =>
      findAnomalies(scene, context.redactor, kind?.length ? kind : ANOMALY_KINDS),
    ),
});

export const uiRoutes = featureRoutes(uiFeature, [
  snapshot,
  screenshot,
  anomalies,
  wait,
  ...actionRoutes,
  ...menuRoutes,
]);
