// Which part of the page an element's content can be seen in, now or after scrolling.

export interface Span {
  start: number;
  end: number;
  /** What cuts it off there, with no way to scroll. */
  clipper?: Element;
}

export interface Area {
  /** With scrolling. */
  x: Span;
  y: Span;
  /** As things are scrolled now. */
  inView: Edges;
  /** What would move it, if it were scrolled. */
  scroller?: Element;
  /** A box around it clips, and has no room. */
  isCollapsed?: boolean;
}

export type Edges = Pick<DOMRect, 'left' | 'top' | 'right' | 'bottom'>;

/** What is left of a panel that has been folded. */
const BORDERS = 4;
const ENDLESS: Span = { start: -Infinity, end: Infinity };

export const overlap = (a: Edges, b: Edges): Edges => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

export const sizeOf = ({ left, top, right, bottom }: Edges): number =>
  Math.max(0, right - left) * Math.max(0, bottom - top);

export const reachOf = ({ x, y }: Area): Edges => ({ left: x.start, right: x.end, top: y.start, bottom: y.end });

const windowEdges = (): Edges => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });

/** For content that `content-visibility: auto` has put off. It gets its room only when it is scrolled to. */
export const growingFrom = (area: Area): Area => ({ ...area, x: ENDLESS, y: ENDLESS });

/** For what is `position: fixed`. */
export function fixedArea(): Area {
  const clipper = document.documentElement;
  return {
    x: { start: 0, end: innerWidth, clipper },
    y: { start: 0, end: innerHeight, clipper },
    inView: windowEdges(),
  };
}

/** The body's overflow is the window's, unless the root has one of its own. */
export function windowsOverflowSource(): Element {
  const root = document.documentElement;
  return getComputedStyle(root).overflow === 'visible' ? (document.body ?? root) : root;
}

export function pageArea(): Area {
  const root = document.documentElement;
  const { overflowX, overflowY, direction } = getComputedStyle(windowsOverflowSource());
  const [x, y] = [overflowX, overflowY].map((overflow) => (overflow === 'visible' ? 'auto' : overflow));
  const style = { overflowX: x as string, overflowY: y as string, direction, flexDirection: '' };
  const outer = { x: ENDLESS, y: ENDLESS, inView: windowEdges() };
  return areaInside(document.scrollingElement ?? root, style, windowEdges(), outer);
}

type OverflowStyle = Pick<CSSStyleDeclaration, 'overflowX' | 'overflowY' | 'direction' | 'flexDirection'>;

export function areaInside(element: Element, style: OverflowStyle, box: Edges, outer: Area): Area {
  const { overflowX, overflowY, direction, flexDirection } = style;
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = element;
  let { scroller } = outer;
  const span = (
    overflow: string,
    own: Span,
    around: Span,
    offset: number,
    range: number,
    isReversed: boolean,
  ): Span => {
    if (overflow === 'visible') return around;
    // A script has scrolled it, so it has a scrollbar of the page's own making.
    if (range > 0 && (overflow === 'auto' || overflow === 'scroll' || offset !== 0)) {
      scroller = element;
      const start = own.start - offset - (isReversed || offset < 0 ? range : 0);
      return { start, end: start + (own.end - own.start) + range };
    }
    const isTighter = own.start >= around.start && own.end <= around.end;
    const clipper = isTighter || !around.clipper ? element : around.clipper;
    return { start: Math.max(own.start, around.start), end: Math.min(own.end, around.end), clipper };
  };
  const isRightToLeft = (direction === 'rtl') !== (flexDirection === 'row-reverse');
  const isUpwards = flexDirection === 'column-reverse';
  const x = span(
    overflowX,
    { start: box.left, end: box.right },
    outer.x,
    scrollLeft,
    scrollWidth - clientWidth,
    isRightToLeft,
  );
  const y = span(
    overflowY,
    { start: box.top, end: box.bottom },
    outer.y,
    scrollTop,
    scrollHeight - clientHeight,
    isUpwards,
  );
  const cut = {
    ...(overflowX === 'visible' ? { left: -Infinity, right: Infinity } : { left: box.left, right: box.right }),
    ...(overflowY === 'visible' ? { top: -Infinity, bottom: Infinity } : { top: box.top, bottom: box.bottom }),
  };
  const isCollapsed = outer.isCollapsed || cut.right - cut.left <= BORDERS || cut.bottom - cut.top <= BORDERS;
  return { x, y, inView: overlap(outer.inView, cut), scroller, isCollapsed };
}
