import { z } from 'zod';
import { badOption } from '../../../shared/failure.js';
import { choice, integer, text } from '../../core/routing/inputs.js';
import { defineRoute } from '../../core/routing/route.js';
import { act } from './input/actionAttempt.js';
import { drag } from './input/drag.js';
import { dropFiles, requireFiles } from './input/htmlDrag.js';
import { parseChord, type Modifier } from './input/keys.js';
import { BUTTON_BITS, type Click } from './input/mouse.js';
import { click, EDGES, hover, scroll } from './input/pointer.js';
import { select } from './input/select.js';
import { fill, press, type } from './input/typing.js';
import { distance, list, locatorOptions, spotOptions, textLocatorOptions, textOrNumber } from './inputs.js';
import { actionReport, reportWith } from './outputs.js';
import { locatorIn, requireLocator } from './targets/locator.js';
import { spotIn } from './targets/spot.js';

const MAX_TYPED = 1000;
const MAX_PRESS_MS = 2000;
const MAX_DISTANCE = 10_000_000;

const hold = text().optional().describe('Modifier keys, such as `Control+Shift`.');
const modifiersIn = (held: string | undefined): Modifier[] => (held ? parseChord(`${held}+a`).modifiers : []);

const clickRoute = defineRoute('POST /ui/click', {
  name: 'click',
  summary: 'Click an element, once it is visible, enabled and not covered.',
  details:
    '`checked` is added for a checkbox or a radio button, and `navigated` or `closed` if the page went away. See [Actions](ui.md#actions).',
  input: z.object({
    ...spotOptions,
    button: choice(Object.keys(BUTTON_BITS) as Click['button'][])
      .default('left')
      .describe('Which button.'),
    count: integer(1, 3).default(1).describe('2 is a double click.'),
    hold,
  }),
  runsAppCode: true,
  output: reportWith('checked'),
  example: { body: { role: 'button', name: 'Save' } },
  handle({ button, count, hold: held, ...input }, context) {
    const [spot, modifiers] = [spotIn(input), modifiersIn(held)];
    return act(context, spot.locator, (attempt) => click(attempt, spot, { button, count, modifiers }));
  },
});

const fillRoute = defineRoute('POST /ui/fill', {
  name: 'fill',
  summary: 'Replace the text of a field or an editor, or paste into a terminal.',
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
    ...textLocatorOptions,
    value: list(textOrNumber(), (value) => [value]).describe(
      "An option's value or label, or a list of them for `multiple`.",
    ),
  }),
  runsAppCode: true,
  output: reportWith('selected'),
  example: { body: { selector: 'select', value: ['Dark'] } },
  handle: (input, context) =>
    act(context, requireLocator(input, input.text), (attempt) => select(attempt, input.value)),
});

const hoverRoute = defineRoute('POST /ui/hover', {
  name: 'hover',
  summary: "Move the page's mouse over an element.",
  details: 'It stays there until the next action that uses the mouse. The target may be disabled.',
  input: z.object(spotOptions),
  runsAppCode: true,
  output: actionReport,
  example: { body: { selector: 'body' } },
  handle(input, context) {
    const spot = spotIn(input);
    return act(context, spot.locator, (attempt) => hover(attempt, spot));
  },
});

/** A ref may come alone. */
const spotOption = z.preprocess(
  (value) => (typeof value === 'string' ? { ref: value } : value),
  z.strictObject(spotOptions, { error: 'must be a target, such as {"ref":"e123"}, with or without a "position"' }),
);

const dragRoute = defineRoute('POST /ui/drag', {
  name: 'drag',
  summary: 'Drag with the mouse, as to reorder or to resize, or drop files.',
  details: 'Give `from` with `to` or `by`, or `files` with `to`. See [Dragging](ui.md#dragging).',
  input: z.object({
    from: spotOption.optional().describe('A target, a `position`, or both.'),
    to: spotOption.optional().describe('The same.'),
    by: distance.optional().describe('Or `{ x, y }` pixels from the start.'),
    files: list(text(), (file) => [file])
      .optional()
      .describe('Absolute paths to drop.'),
    pressMs: integer(0, MAX_PRESS_MS).optional().describe('Keeps still this long first, for a long press.'),
    hold,
  }),
  runsAppCode: true,
  output: reportWith('to'),
  example: { body: { from: { text: 'Milk' }, to: { text: 'Eggs' } } },
  handle({ by, files, pressMs = 0, hold: held, ...input }, context) {
    const [from, to, modifiers] = [input.from && spotIn(input.from), input.to && spotIn(input.to), modifiersIn(held)];
    if (files?.length && to && !from && !by) {
      requireFiles(files);
      return act(context, to.locator, (attempt) => dropFiles(attempt, files, to, modifiers));
    }
    if (!from || files || !to === !by) {
      throw badOption(
        'Give "from" with "to" or "by", or "files" with "to".',
        'Send, for example, {"from":{"ref":"e1"},"to":{"ref":"e2"}}, {"from":{"ref":"e1"},"by":{"x":80}} or {"files":["/a.txt"],"to":{"ref":"e2"}}.',
      );
    }
    return act(context, from.locator?.ref ? from.locator : to?.locator, (attempt) =>
      drag(attempt, { from, to, by, modifiers, pressMs }),
    );
  },
});

const scrollRoute = defineRoute('POST /ui/scroll', {
  name: 'scroll',
  summary: 'Scroll an element into view, or turn the wheel over it.',
  details:
    'With no target, the wheel turns over the page, or over its largest scroller if the page itself does not scroll. `data.position` is that of the nearest scroller afterwards.',
  input: z.object({
    ...textLocatorOptions,
    dy: integer(-MAX_DISTANCE, MAX_DISTANCE).optional().describe('Pixels down, or up if negative.'),
    dx: integer(-MAX_DISTANCE, MAX_DISTANCE).optional().describe('Pixels to the right.'),
    to: choice(EDGES).optional().describe('Or all the way to this edge.'),
  }),
  runsAppCode: true,
  output: reportWith('position'),
  example: { body: { dy: 400 } },
  handle({ dx, dy, to, ...input }, context) {
    const hasDistance = (dx ?? dy) !== undefined;
    const locator = locatorIn(input, input.text);
    if (to ? hasDistance : !hasDistance && !locator) {
      throw badOption(
        to ? '"to" does not go with "dx" or "dy".' : 'Neither a target nor a distance was given.',
        'Send, for example, {"dy":400}, {"to":"bottom"} or {"selector":"#end"}.',
      );
    }
    return act(context, locator, (attempt) => scroll(attempt, { dx, dy, to }));
  },
});

export const actionRoutes = [clickRoute, fillRoute, pressRoute, selectRoute, hoverRoute, dragRoute, scrollRoute];
