// Watches the input that the harness sends to this frame, and holds back what would go to anything but its target.
import { INPUT_EVENT } from '../../../core/preload/preloadProtocol.js';
import { reaches } from './aim.page.js';
import { editable, kindOf, takesText } from './fields.page.js';
import { isAsAsked, isInRowAsked, type Asked } from './identity.page.js';
import { beginSettling } from './settle.page.js';
import { elementAt, focusedElement, holds, isVisible, rootOf } from './tree.page.js';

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
const MOVE_EVENTS = ['pointerover', 'pointermove'];
const KEY_EVENTS = ['keydown', 'keypress', 'keyup', 'beforeinput'];
const DRAG_EVENTS = ['dragstart', 'dragenter', 'dragover', 'drop', 'dragend'];
const FOCUS_EVENTS = ['focus', 'blur', 'focusin', 'focusout'];

/** What the input is, and how its target was asked for. */
export interface Guard extends Asked {
  input: keyof typeof GUARDS;
  /** Characters that nothing would take are held back. */
  isText?: boolean;
  /** The target is in another frame, so none of this is meant for this one. */
  isElsewhere?: boolean;
}

export interface Gesture {
  /** The input began on something else, and the page has not been told of it. */
  missed?: boolean;
  /** The button went down on the target, which then gave way to something else. The rest was held back. */
  wasCut?: boolean;
  /** Characters that were held back. */
  lost: number;
  /** Whether any of the input came to this frame. */
  hadInput?: boolean;
  hadPress?: boolean;
  /** The page has let an HTML drag begin. */
  isDragging?: boolean;
  hadDrop?: boolean;
  /** Of the last key, if it came to this frame. */
  key?: { wasTaken: boolean; wasInField: boolean };
}

let listening: AbortController | undefined;
let seen: Gesture = { lost: 0 };
let lastKey: { event: Event; wasInField: boolean } | undefined;
let dragStart: Event | undefined;
let isStillAsked = (): boolean => true;

const isField = (element: Element): boolean => kindOf(element) !== 'other';

function listen(types: string[], listener: (event: Event) => void, { signal }: AbortController): void {
  for (const type of types)
    addEventListener(type, (event) => event.isTrusted && listener(event), { capture: true, signal });
}

function holdBack(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function hitOf(event: Event, target: Element): Element | null {
  const { clientX, clientY } = event as MouseEvent;
  return target.isConnected ? elementAt(clientX, clientY, rootOf(target)) : null;
}

/**
 * What the page does in answer to the press, such as to open a menu over the target, is its own affair, as it is for a
 * person. Any other change ends the click, and so does an answer that only pushes the target from under the mouse.
 */
function guardPress(target: Element, controller: AbortController, asked: Asked): void {
  const { signal } = controller;
  let press: { event: Event; box: string } | undefined;
  let dispatching: Event | undefined;
  let hasReacted = false;
  let hasClicked = false;
  const boxNow = (): string => JSON.stringify(target.getBoundingClientRect());
  const isOn = (event: Event): boolean => isStillAsked() && reaches(target, hitOf(event, target));
  const noteReaction = (): void => {
    if (press && dispatching?.eventPhase !== Event.NONE) hasReacted ||= !isOn(press.event);
  };
  const hasSlipped = (event: Event): boolean =>
    isStillAsked() && !isOn(event) && isVisible(target) && !isField(target) && boxNow() !== press?.box;
  const isForAnother = (event: Event): boolean => {
    if (!hasReacted) return !isOn(event);
    return event.type === 'pointerup'
      ? hasSlipped(event)
      : event.type === 'click' && target.isConnected && !isInRowAsked(target, asked);
  };

  const guard = (event: Event): void => {
    seen.missed ??= !isOn(event);
    press ??= { event, box: boxNow() };
    seen.wasCut ||= !seen.missed && !hasClicked && isForAnother(event);
    hasClicked ||= /click|contextmenu/.test(event.type);
    if (seen.missed || seen.wasCut) holdBack(event);
  };
  listen([...PRESS_EVENTS, ...FOCUS_EVENTS, 'change'], (event) => (dispatching = event), controller);
  listen(PRESS_EVENTS, guard, controller);

  // An observer is called after each listener. A style such as `:focus` changes no node, so that is looked for too.
  const observer = new MutationObserver(noteReaction);
  for (const root of new Set([document, rootOf(target)]))
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  signal.addEventListener('abort', () => observer.disconnect());
  for (const type of ['pointerdown', 'mousedown', 'focusin', 'focusout'])
    addEventListener(type, noteReaction, { signal });
}

/** Only the start is guarded. From there on, all is meant to move. */
function guardGrab(target: Element, controller: AbortController): void {
  const isOn = (event: Event): boolean => isStillAsked() && reaches(target, hitOf(event, target));
  listen(PRESS_EVENTS, (event) => (seen.missed ??= !isOn(event)) && holdBack(event), controller);
}

function guardHover(target: Element, controller: AbortController): void {
  const guard = (event: Event): void => {
    const hit = hitOf(event, target);
    seen.missed ??= !hit || !isStillAsked() || !(reaches(target, hit) || holds(hit, target));
  };
  listen(MOVE_EVENTS, guard, controller);
}

/** Later keys follow the focus, which Tab and the page may move. */
function guardKeys(target: Element, controller: AbortController): void {
  const isOn = (): boolean => {
    const focused = isStillAsked() ? focusedElement(rootOf(target)) : null;
    return focused !== null && holds(editable(target), focused);
  };
  listen(KEY_EVENTS, (event) => (seen.missed ??= !isOn()) && holdBack(event), controller);
}

const GUARDS = { press: guardPress, grab: guardGrab, hover: guardHover, keys: guardKeys };

function guardText(controller: AbortController): void {
  const guard = (event: Event): void => {
    if ((event as KeyboardEvent).key.length > 2 || takesText()) return;
    seen.lost++;
    holdBack(event);
  };
  listen(['keydown'], guard, controller);
}

export function watch(requestId: string, guard?: Guard, target?: Element): void {
  unwatch();
  const controller = (listening = new AbortController());
  if (guard && target) {
    isStillAsked = () => isAsAsked(target, guard);
    GUARDS[guard.input](target, controller, guard);
  } else if (guard?.isElsewhere) {
    // A drag may well end here.
    const isStray = (event: Event): boolean => guard.input === 'press' || event.type === 'pointerdown';
    listen(PRESS_EVENTS, (event) => (seen.missed ||= isStray(event)) && holdBack(event), controller);
  }
  if (guard?.isText) guardText(controller);
  const noteKey = (event: Event): void => {
    lastKey = { event, wasInField: isField(focusedElement() ?? document.documentElement) };
  };
  const noteInput = (): void => {
    seen.hadInput = true;
    announce(requestId);
  };
  listen([...PRESS_EVENTS, ...MOVE_EVENTS, ...KEY_EVENTS, ...DRAG_EVENTS, 'input', 'change'], noteInput, controller);
  listen(['keydown'], noteKey, controller);
  listen(['dragstart'], (event) => (dragStart = event), controller);
  listen(PRESS_EVENTS, () => (seen.hadPress = true), controller);
  listen(['drop'], () => (seen.hadDrop = true), controller);
  beginSettling(controller.signal);
}

/** The preload is in the top frame, which a frame of another origin cannot reach. */
function announce(requestId: string): void {
  let view: Window = window;
  while (view.frameElement) view = view.parent;
  view.dispatchEvent(new CustomEvent(INPUT_EVENT, { detail: requestId }));
}

/** For a change that is made with no input event. */
export function mayChange(): boolean {
  return !(seen.missed ??= !isStillAsked());
}

export function gesture(): Gesture {
  return {
    ...seen,
    isDragging: dragStart && !dragStart.defaultPrevented,
    key: lastKey && { wasTaken: lastKey.event.defaultPrevented, wasInField: lastKey.wasInField },
  };
}

export function unwatch(): void {
  listening?.abort();
  listening = lastKey = dragStart = undefined;
  seen = { lost: 0 };
  isStillAsked = () => true;
}

let hushing: AbortController | undefined;

/** Keeps the page from hearing of a focus that it is only lent. */
export function hushFocus(isOn: boolean): void {
  hushing?.abort();
  if (isOn) listen(FOCUS_EVENTS, (event) => event.stopImmediatePropagation(), (hushing = new AbortController()));
}
