// Watches the input that the harness sends to this frame.
import { INPUT_MARK_EVENT } from '../../preload/preloadProtocol.js';
import { reaches } from './aim.page.js';
import { kindOf } from './fields.page.js';
import { elementAt, focusedElement, isVisible, rootOf } from './tree.page.js';

const PRESS_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
];
const OTHER_EVENTS = ['pointerover', 'pointermove', 'keydown', 'keypress', 'keyup', 'beforeinput', 'input', 'change'];
const FOCUS_EVENTS = ['focus', 'blur', 'focusin', 'focusout'];

export interface Gesture {
  /** Something else was under the mouse when its button went down. The page has not been told of that click. */
  missed: boolean;
  /** It was still shown, but somewhere else, when the button came up. */
  slipped: boolean;
  /** Of the last key, if it came to this frame. */
  key?: { wasTaken: boolean; wasInField: boolean };
}

let listening: AbortController | undefined;
let missed: boolean | undefined;
let slipped = false;
let lastKey: { event: Event; wasInField: boolean } | undefined;

const isField = (element: Element): boolean => kindOf(element) !== 'other' || element.matches('textarea');

function listen(types: string[], listener: (event: Event) => void, { signal }: AbortController): void {
  for (const type of types)
    addEventListener(type, (event) => event.isTrusted && listener(event), { capture: true, signal });
}

export function watch(mark: string, target?: Element): void {
  unwatch();
  listening = new AbortController();
  let boxAtPress: string | undefined;
  const guard = (event: Event): void => {
    const { clientX, clientY } = event as MouseEvent;
    const hit = target && elementAt(clientX, clientY, rootOf(target));
    const isOff = target && !reaches(target, hit ?? null);
    missed ??= isOff;
    if (event.type === 'pointerdown') boxAtPress = JSON.stringify(target?.getBoundingClientRect());
    if (event.type === 'pointerup' && isOff && isVisible(target))
      slipped = JSON.stringify(target.getBoundingClientRect()) !== boxAtPress;
    if (!missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const announce = (): boolean => dispatchEvent(new CustomEvent(INPUT_MARK_EVENT, { detail: mark }));
  const noteKey = (event: Event): void => {
    lastKey = { event, wasInField: isField(focusedElement() ?? document.documentElement) };
  };
  listen(PRESS_EVENTS, guard, listening);
  listen([...PRESS_EVENTS, ...OTHER_EVENTS], announce, listening);
  listen(['keydown'], noteKey, listening);
}

export function gesture(): Gesture {
  const key = lastKey && { wasTaken: lastKey.event.defaultPrevented, wasInField: lastKey.wasInField };
  return { missed: missed === true, slipped: slipped && !missed, key };
}

export function unwatch(): void {
  listening?.abort();
  listening = missed = lastKey = undefined;
  slipped = false;
}

let hushing: AbortController | undefined;

/** Keeps the page from hearing of a focus that it is only lent. */
export function hushFocus(isOn: boolean): void {
  hushing?.abort();
  if (isOn) listen(FOCUS_EVENTS, (event) => event.stopImmediatePropagation(), (hushing = new AbortController()));
}
