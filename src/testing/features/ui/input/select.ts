import { advice, mention } from '../../../../shared/advice.js';
import { badOption, conflict, invalid, notFound } from '../../../../shared/failure.js';
import { didYouMean, nearest } from '../../../../shared/nearest.js';
import { clip } from '../../../../shared/values/json.js';
import type { Choices } from '../inspector/fields.page.js';
import { bestMatches } from '../names.js';
import { NotYet } from '../retryOnPage.js';
import type { Handle } from '../scene/frame.js';
import { inWords } from '../targets/locator.js';
import type { ActionAttempt } from './actionAttempt.js';
import { pressChord } from './keyboard.js';
import { parseChord } from './keys.js';
import { clickMouse } from './mouse.js';
import { focus } from './typing.js';

export async function select(attempt: ActionAttempt, values: string[]): Promise<void> {
  const { element, locator } = await attempt.find();
  const field = await element.call('editable');
  if ((await field.call('kindOf')) !== 'select') {
    throw invalid(
      'wrong-action',
      `The target ${inWords(locator)} is not a <select>.`,
      advice`For a list that the page draws itself, click it, and then click the option as ${mention('GET /ui/snapshot')} shows it.`,
    );
  }
  await attempt.reach({ element: field });
  const choices = await field.call('choicesOf');
  if (!choices.multiple && values.length !== 1)
    throw badOption(`The target ${inWords(locator)} takes one option.`, 'Give "value" as one string.');
  const indexes = [...new Set(values.map((value) => indexOf(attempt, choices, value)))];
  const isDone = ({ options }: Choices): boolean =>
    options.every(({ selected }, index) => selected === indexes.includes(index));

  if (!isDone(choices)) {
    await focus(attempt, field);
    await (choices.isList ? clickOptions(attempt, field, indexes) : stepToOption(attempt, field, choices, indexes));
  }
  const { options } = await field.call('choicesOf');
  attempt.report.selected = options.filter(({ selected }) => selected).map(({ value, label }) => ({ value, label }));
}

function indexOf(attempt: ActionAttempt, { options }: Choices, wanted: string): number {
  const byValue = options.filter(({ value }) => value === wanted);
  const matches = byValue.length > 0 ? byValue.slice(0, 1) : bestMatches(wanted, options, ({ label }) => label);
  const quoted = JSON.stringify(clip(wanted, 100));
  if (matches.length > 1) {
    throw conflict(
      'ambiguous-target',
      `${matches.length} options are labelled ${quoted}.`,
      'Give the value of one of data.candidates.',
      { data: { candidates: matches.slice(0, 10).map(({ value, label }) => ({ value, label })) } },
    );
  }
  if (matches[0]?.disabled) throw attempt.notYet({ reason: 'disabled', how: `has the option ${quoted} disabled` });
  if (matches[0]) return options.indexOf(matches[0]);
  const labels = options.map(({ label }) => label);
  throw new NotYet(
    notFound(
      'no-element',
      `No option has the value or the label ${quoted}.`,
      advice`${didYouMean(nearest(wanted, labels, 5))}${mention('GET /ui/snapshot')} lists them.`,
    ),
  );
}

async function clickOptions(attempt: ActionAttempt, field: Handle, indexes: number[]): Promise<void> {
  if (indexes.length === 0)
    await attempt.perform(() => field.call('setSelection', [], false), { guard: { input: 'keys' } });
  for (const [turn, index] of indexes.entries()) {
    const option = await field.call('optionAt', index);
    const { point } = await attempt.reach({ element: option });
    const modifiers = turn === 0 ? [] : parseChord('Mod+A').modifiers;
    await attempt.perform(() => clickMouse(attempt.top, point, { button: 'left', count: 1, modifiers }), {
      guard: { input: 'press' },
    });
  }
}

/** On macOS an arrow key opens the pop-up. */
const stepsWithArrows = (platform: NodeJS.Platform): boolean => platform !== 'darwin';

/**
 * The pop-up would take the person's mouse. So the neighbouring option is chosen in silence, and an arrow key makes the
 * one change that the page hears of.
 */
async function stepToOption(attempt: ActionAttempt, field: Handle, choices: Choices, indexes: number[]): Promise<void> {
  const { options, multiple } = choices;
  const [index = -1] = indexes;
  const above = options.findLastIndex(({ disabled }, other) => other < index && !disabled);
  const neighbour = above >= 0 ? above : options.findIndex(({ disabled }, other) => other > index && !disabled);
  await attempt.perform(
    async () => {
      if (neighbour >= 0 && !multiple && stepsWithArrows(process.platform)) {
        await field.call('setSelection', [neighbour], true);
        await pressChord(attempt.top, parseChord(above >= 0 ? 'ArrowDown' : 'ArrowUp'));
        if (!(await field.frame.call('gesture')).key?.wasTaken) return;
      }
      await field.call('setSelection', indexes, false);
    },
    { guard: { input: 'keys' } },
  );
}
