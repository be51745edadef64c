import type { ElementQuery } from '../files/steps.ts';

/**
 * Runs inside the page. Ways to find a day of a date picker, the best first. Empty for any other element. A picker also
 * shows days of the months before and after, so a number alone may match twice, if not today then in another month.
 */
export function waysToFindDay(element: Element): ElementQuery[] {
  const dayOf = (one: Element): number => Number(/^\s*(\d\d?)(\s|$)/.exec((one as HTMLElement).innerText ?? '')?.[1]);
  const day = dayOf(element);
  if (!day) return [];
  let cell = element;
  while (cell.parentElement?.children.length === 1) cell = cell.parentElement;
  const cellsIn = (holders: Element[]): Element[] =>
    holders.flatMap(({ children }) => [...children]).filter((one) => one.localName === cell.localName && dayOf(one));
  const week = cell.parentElement as Element;
  const cells = [cellsIn([week]), cellsIn([...(week.parentElement?.children ?? [])])].find(
    ({ length }) => length >= 28,
  );
  if (!cells) return [];

  const months: Element[][] = [];
  for (const one of cells) {
    if (months.length === 0 || dayOf(one) === 1) months.push([]);
    months.at(-1)?.push(one);
  }
  const own = months.find((month) => month.includes(cell)) ?? [];
  const marksOf = (one: Element): string[] => [
    ...[...one.classList].filter((name) => !/\d/.test(name)).map((name) => `.${CSS.escape(name)}`),
    ...one.getAttributeNames().flatMap((name) => (name.startsWith('data-') ? `[${CSS.escape(name)}]` : [])),
  ];
  const sharedBy = (month: Element[]): string[] =>
    marksOf(month[0] ?? cell).filter((mark) => month.every((one) => one.matches(mark)));
  const others = months.filter((month) => month !== own);
  const ofOthers = others.flatMap(sharedBy).filter((mark) => !own.some((one) => one.matches(mark)));
  const ofOwn = sharedBy(own).filter((mark) => !others.flat().some((one) => one.matches(mark)));
  const [kind = ''] = sharedBy(cells).sort((one, other) => Number(/day/i.test(other)) - Number(/day/i.test(one)));
  const exclusion = ofOthers.length > 0 ? `:not(${[...new Set(ofOthers)].join(', ')})` : '';
  const inner = cell === element ? '' : ` ${element.localName}`;
  const byMonth = { css: `${cell.localName}${kind}${ofOwn[0] ?? exclusion}${inner}`, has: `${day}` };

  // These have the whole date, so they hold only with the flow's `clock`.
  const byDate = ['aria-label', 'title', 'data-date', 'data-day'].flatMap((name) => {
    const value = element.getAttribute(name) ?? '';
    return /\d{4}/.test(value) ? { css: `${element.localName}[${name}=${JSON.stringify(value)}]` } : [];
  });
  return [byMonth, ...byDate, ...[0, 1, 2].map((nth) => ({ ...byMonth, nth }))];
}
