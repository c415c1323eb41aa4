import { z } from 'zod';
import { badOption } from '../../../shared/failure.js';
import { choice, integer, text } from '../../core/routing/inputs.js';
import { defineRoute } from '../../core/routing/route.js';
import { act } from './input/actionAttempt.js';
import { parseChord } from './input/keys.js';
import { BUTTON_BITS, type Click } from './input/mouse.js';
import { click, EDGES, hover, scroll } from './input/pointer.js';
import { select } from './input/select.js';
import { fill, press, type } from './input/typing.js';
import { list, locatorOptions, textOrNumber } from './inputs.js';
import { locatorIn, requireLocator } from './locate.js';
import { actionReport, reportWith } from './outputs.js';

const MAX_TYPED = 1000;
const MAX_DISTANCE = 10_000_000;

const clickRoute = defineRoute('POST /ui/click', {
  name: 'click',
  summary: 'Click an element, once it is visible, enabled and not covered.',
  details:
    '`checked` is added for a checkbox or a radio button, and `navigated` or `closed` if the page went away. See [Actions](ui.md#actions).',
  input: z.object({
    ...locatorOptions,
    button: choice(Object.keys(BUTTON_BITS) as Click['button'][])
      .default('left')
      .describe('Which button.'),
    count: integer(1, 3).default(1).describe('2 is a double click.'),
    hold: text().optional().describe('Modifier keys, such as `Control+Shift`.'),
  }),
  runsAppCode: true,
  output: reportWith('checked'),
  example: { body: { role: 'button', name: 'Save' } },
  handle({ button, count, hold, ...input }, context) {
    const modifiers = hold ? parseChord(`${hold}+a`).modifiers : [];
    return act(context, requireLocator(input), (attempt) => click(attempt, { button, count, modifiers }));
  },
});

const fillRoute = defineRoute('POST /ui/fill', {
  name: 'fill',
  summary: 'Replace the text of a field or an editor.',
  details: '`data.value` is what the field holds afterwards. The field keeps the focus.',
  input: z.object({
    ...locatorOptions,
    text: textOrNumber().describe('The new text. An empty one clears it.'),
  }),
  runsAppCode: true,
  output: reportWith('value'),
  example: { body: { role: 'textbox', name: 'Title', text: 'Buy milk' } },
  handle: (input, context) => act(context, requireLocator(input), (attempt) => fill(attempt, input.text)),
});

const pressRoute = defineRoute('POST /ui/press', {
  name: 'press',
  summary: 'Press a key or a chord such as Control+K, or type text key by key.',
  details:
    "With no target, the keys go to what has the page's focus. A chord that the page leaves alone runs the menu item with that shortcut, and `data.menu` is then its path.",
  input: z.object({
    ...locatorOptions,
    key: textOrNumber()
      .optional()
      .describe('Such as `Enter`, `a` or `Control+Shift+P`. `Mod` is Meta on macOS, and Control elsewhere.'),
    text: textOrNumber()
      .refine(({ length }) => length <= MAX_TYPED, `must have at most ${MAX_TYPED} characters`)
      .optional()
      .describe('Or characters to type at the caret.'),
  }),
  runsAppCode: true,
  output: reportWith('menu'),
  example: { body: { key: 'Escape' } },
  handle({ key, text: typed, ...input }, context) {
    if ((key === undefined) === (typed === undefined))
      throw badOption('Give either "key" or "text".', 'Send, for example, {"key":"Enter"}.');
    const chord = key === undefined ? undefined : parseChord(key);
    return act(context, locatorIn(input), (attempt) => (chord ? press(attempt, chord) : type(attempt, typed ?? '')));
  },
});

const selectRoute = defineRoute('POST /ui/select', {
  name: 'select',
  summary: 'Choose an option of a <select>.',
  details: '`data.selected` is what is selected afterwards.',
  input: z.object({
    ...locatorOptions,
    value: list(textOrNumber(), (value) => [value]).describe(
      "An option's value or label, or a list of them for `multiple`.",
    ),
  }),
  runsAppCode: true,
  output: reportWith('selected'),
  example: { body: { selector: 'select', value: ['Dark'] } },
  handle: (input, context) => act(context, requireLocator(input), (attempt) => select(attempt, input.value)),
});

const hoverRoute = defineRoute('POST /ui/hover', {
  name: 'hover',
  summary: "Move the page's mouse over an element.",
  details: 'It stays there until the next action that uses the mouse. The target may be disabled.',
  input: z.object({ ...locatorOptions }),
  runsAppCode: true,
  output: actionReport,
  example: { body: { selector: 'body' } },
  handle: (input, context) => act(context, requireLocator(input), hover),
});

const scrollRoute = defineRoute('POST /ui/scroll', {
  name: 'scroll',
  summary: 'Scroll an element into view, or turn the wheel over it.',
  details:
    'With no target, the wheel turns over the page, or over its largest scroller if the page itself does not scroll. `data.position` is that of the nearest scroller afterwards.',
  input: z.object({
    ...locatorOptions,
    dy: integer(-MAX_DISTANCE, MAX_DISTANCE).optional().describe('Pixels down, or up if negative.'),
    dx: integer(-MAX_DISTANCE, MAX_DISTANCE).optional().describe('Pixels to the right.'),
    to: choice(EDGES).optional().describe('Or all the way to this edge.'),
  }),
  runsAppCode: true,
  output: reportWith('position'),
  example: { body: { dy: 400 } },
  handle({ dx, dy, to, ...input }, context) {
    const hasDistance = (dx ?? dy) !== undefined;
    const locator = locatorIn(input);
    if (to ? hasDistance : !hasDistance && !locator) {
      throw badOption(
        to ? '"to" does not go with "dx" or "dy".' : 'Neither a target nor a distance was given.',
        'Send, for example, {"dy":400}, {"to":"bottom"} or {"selector":"#end"}.',
      );
    }
    return act(context, locator, (attempt) => scroll(attempt, { dx, dy, to }));
  },
});

export const actionRoutes = [clickRoute, fillRoute, pressRoute, selectRoute, hoverRoute, scrollRoute];
