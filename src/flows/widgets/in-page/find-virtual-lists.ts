// Runs inside the page. A virtual list draws only the rows that are in view, and keeps blank space for the others.

/** The scrolling elements that hold a virtual list. */
export function findVirtualLists(): Element[] {
  /** The least blank space that may stand for rows, in pixels. */
  const MIN_BLANK = 50;
  const scrolls = (one: Element): boolean =>
    one.scrollHeight > one.clientHeight + MIN_BLANK && /auto|scroll|hidden/.test(getComputedStyle(one).overflowY);
  const scrollerOf = (inner: Element): Element | null => {
    let one = inner.parentElement;
    while (one && !scrolls(one)) one = one.parentElement;
    return one ?? document.scrollingElement;
  };
  const hasRows = (one: Element): boolean =>
    one.children.length > 2 && [...one.children].filter((row) => row.textContent.trim()).length > 2;

  // A script has to compute the space that it keeps, so that size is in a `style` attribute.
  const spacers = [...document.querySelectorAll('[style*=height], [style*=padding], [style*=margin]')].filter((one) => {
    if (one.clientHeight < MIN_BLANK) return false;
    return [one, one.parentElement, ...one.querySelectorAll(':scope > *, :scope > * > *, :scope > * > * > *')].some(
      (holder) => holder && hasRows(holder),
    );
  });
  const lists = [...Map.groupBy(spacers, scrollerOf)].filter(([scroller, own]) => {
    if (!scroller || scroller.clientHeight === 0) return false;
    const { top, bottom } = viewOf(scroller);
    const outOfView = blanksIn(scroller).flatMap(([from, to]): Span[] => [
      [from, Math.min(to, top)],
      [Math.max(from, bottom), to],
    ]);
    return own.some((spacer) => {
      const box = spacer.getBoundingClientRect();
      return outOfView.some(([from, to]) => Math.min(to, box.bottom) - Math.max(from, box.top) >= MIN_BLANK);
    });
  });
  return lists.map(([scroller]) => scroller as Element);
}

/** From and to, in pixels from the top of the window. */
type Span = [number, number];

/** The part of the window through which a scrolling element shows its content. */
export function viewOf(scroller: Element): { top: number; bottom: number } {
  const top = scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top;
  return { top, bottom: top + scroller.clientHeight };
}

/** The stretches of a scrolling element's content in which nothing is drawn. */
export function blanksIn(scroller: Element): Span[] {
  const OBJECT = 'img, svg, canvas, video, iframe, input, textarea, select';
  const isDrawn = (one: Element): boolean =>
    one.matches(OBJECT) || [...one.childNodes].some((node) => node instanceof Text && node.data.trim() !== '');
  const boxes = [...scroller.querySelectorAll('*')].filter(isDrawn).map((one) => one.getBoundingClientRect());
  const start = viewOf(scroller).top - scroller.scrollTop;
  const blanks: Span[] = [];
  let reached = start;
  for (const { top, bottom, height } of boxes.sort((one, other) => one.top - other.top)) {
    if (height === 0) continue;
    if (top > reached) blanks.push([reached, top]);
    reached = Math.max(reached, bottom);
  }
  return [...blanks, [reached, start + scroller.scrollHeight]];
}
