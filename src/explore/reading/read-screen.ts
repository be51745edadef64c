// Runs inside the page.
import type { Dom } from '../../browser/view/dom.ts';
import { menuOpenersOf, pressableOf, searchFieldOf } from './read-controls.ts';
import { fieldOf, readForms } from './read-forms.ts';
import type { Control, Screen, Sighting } from './screen.ts';
import { rowOf, rowTargetOf, selectorsOf } from './targets.ts';

export function readScreen(dom: Dom, unique: string, errorSelector: string): Screen {
  const PRESSABLE = `a[href], button, summary, [type=submit], [type=button], [role=button], [role=tab], [role=menuitem], [role=switch],
    [type=checkbox]:not(form:has([type=submit], button:not([type])) *)`;
  const isOwn = ({ textContent }: Element): boolean => textContent.toLowerCase().includes(unique);
  const reactsToClick = (one: Element): boolean =>
    getComputedStyle(one).cursor === 'pointer' || one.matches('[onclick], [data-test], [tabindex="0"]');
  // The rows of a list are all alike, so the first stands for the others.
  const isOfFirstOrOwnRow = (one: Element): boolean => {
    const row = rowOf(dom, one);
    return !row || isOwn(row) || !row.matches('tr ~ tr ~ tr, :nth-child(n + 12), [role=row] ~ [role=row] ~ *');
  };
  const rows = dom
    .shown('tbody > tr:first-child, li:first-child')
    .filter((one) => rowOf(dom, one) && reactsToClick(one));
  const onlyScrolls = (one: Element): boolean =>
    one.matches('a[href^="#"]') &&
    Boolean(document.getElementById((one as HTMLAnchorElement).hash.slice(1))?.checkVisibility());
  const pressables = dom
    .shown(PRESSABLE)
    .filter((one) => !one.matches(':disabled') && isOfFirstOrOwnRow(one) && !onlyScrolls(one));
  const menus = menuOpenersOf(dom).filter(isOfFirstOrOwnRow).slice(0, 20);

  const lines = dom.text().lines.filter(({ block }) => !dom.isIn(block, 'field', 'alert'));
  const sightings = lines.flatMap(({ text, pieces }): Sighting | [] => {
    const holder = pieces.find((piece) => piece.text.toLowerCase().includes(unique))?.holder;
    if (!holder || dom.isIn(holder, 'field', 'alert')) return [];
    const row = rowOf(dom, holder);
    const own = row && rowTargetOf(row, unique);
    const anchor = holder.closest<HTMLAnchorElement>('a[href]');
    const link = anchor?.origin === location.origin ? anchor : undefined;
    const [has = ''] = new RegExp(`a[a-z]${unique}`).exec(holder.textContent.toLowerCase()) ?? [];
    // It goes by its mark alone, which an edit keeps, and without its row, since a table may become a list of cards.
    const nth = dom
      .shown('a[href]')
      .filter(({ textContent }) => textContent.toLowerCase().includes(has))
      .indexOf(link as Element);
    const ofLink = has && nth >= 0 && { role: 'link', has, nth };
    const ofText = { ...(holder.children.length > 0 ? own : { css: 'body :not(:has(*))', has: own?.has }), nth: 0 };
    const opener = ofLink || (own?.has && row && reactsToClick(row) ? ofText : undefined);
    const box = row?.querySelector('[type=checkbox]') ? { css: '[type=checkbox]', in: own, nth: 0 } : undefined;
    return {
      text,
      row: own?.has && row ? { target: own, text: dom.textOf(row), box } : undefined,
      opener,
      href: link?.getAttribute('href') ?? undefined,
    };
  });

  const holders = new Set(
    lines.flatMap(({ pieces }) => pieces.filter(({ text }) => /\d/.test(text)).map(({ holder }) => holder)),
  );
  const figures = [...holders].slice(0, 2000).flatMap((holder) => {
    const text = dom.textOf(holder);
    if (text.length > 60 || isOwn(holder) || holder.matches('tbody *') || rowOf(dom, holder)?.matches(':not(tfoot *)'))
      return [];
    const named = (one: Element | null): string[] =>
      one
        ? [
            ...selectorsOf(one, unique),
            ...[...one.classList].filter((name) => /^[a-z_-]+$/.test(name)).map((name) => `.${name}`),
          ]
        : [];
    const inParent = named(holder.parentElement).map((css) => `${css} > ${holder.localName}`);
    const css = [...named(holder), ...inParent].find((one) => dom.shown(one).length === 1);
    return css ? { target: { css }, text } : [];
  });

  const search = searchFieldOf(dom);
  const errors = dom.shown(errorSelector);
  const forms = readForms(dom, unique);
  const controlOf = (element: Element): Control => {
    const { target, label, value, options } = fieldOf(dom, [element], [], unique);
    const buttons = element.closest('form')?.querySelectorAll('[type=submit], button:not([type])') ?? [];
    return { target, label, value, options, hasButton: [...buttons].some(dom.isShown) };
  };
  const inForms = forms.flatMap(({ fields }) => fields.map(({ target }) => JSON.stringify(target)));
  const selects = dom
    .shown('select:not([multiple])')
    .filter((one) => !dom.isIn(one, 'layout') && !one.closest('tbody'));
  return {
    forms,
    filters: selects
      .slice(0, 8)
      .map(controlOf)
      .filter(({ target }) => !inForms.includes(JSON.stringify(target))),
    search: search && controlOf(search),
    pressables: [...new Set([...pressables.slice(0, 300), ...menus, ...rows])].map((one) => ({
      ...pressableOf(dom, one, unique),
      ...(menus.includes(one) && { opensMenu: true }),
    })),
    sightings,
    figures,
    columns: dom
      .shown('th, [role=columnheader]')
      .slice(0, 50)
      .map((one) => dom.textOf(one)),
    errors: errors.flatMap((one) =>
      one.querySelector('input, select, textarea') || !/\p{L}/u.test(dom.textOf(one))
        ? []
        : dom.textOf(one).slice(0, 500) || [],
    ),
    hasTypedMarkup: dom.all(`i[onclick="${unique}"]`).length > 0,
  };
}
readScreen.uses = [readForms, fieldOf, menuOpenersOf, pressableOf, searchFieldOf, rowOf, rowTargetOf, selectorsOf];
