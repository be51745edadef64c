// Runs inside the page. Describes an element so that a replay finds it again, by its wording only as a last resort.
import type { Dom } from '../../browser/view/dom.ts';
import type { ElementQuery } from '../../flows/files/steps.ts';

/** `unique` is the replay's value. An element in a row that has it is looked for in that row. */
export function targetOf(dom: Dom, element: Element, unique: string): ElementQuery {
  const row = rowOf(dom, element.parentElement);
  const own = row && rowTargetOf(row, unique);
  const scope = own?.has ? row : undefined;
  const matchesOf = (css: string): Element[] =>
    (scope ? [...scope.querySelectorAll(css)] : dom.all(css)).filter((one) => one === element || dom.isShown(one));
  const within = scope ? { in: own } : {};

  const selectors = selectorsOf(element, unique);
  const name = element.matches('input, select, textarea, button') && element.getAttribute('name');
  if (name && dom.all(`[name=${JSON.stringify(name)}]`).length === 1) return { field: name };
  if (name && matchesOf(`[name=${JSON.stringify(name)}]`).length === 1) return { field: name, ...within };
  const only = selectors.find((css) => matchesOf(css).length === 1);
  if (only) return { css: only, ...within };
  // The same link or button often stands twice on a page, or in each row.
  if (selectors[0]) return { css: selectors[0], ...within, nth: matchesOf(selectors[0]).indexOf(element) };

  const worded = ['aria-label', 'title', 'placeholder'].find((one) => element.getAttribute(one));
  const tag = CSS.escape(element.localName);
  // An icon has no text to tell it by.
  const style = /\p{L}/u.test(dom.textOf(element)) ? undefined : element.classList[0];
  const plain = style ? `${tag}.${CSS.escape(style)}` : tag;
  const css = worded ? `${tag}[${worded}=${JSON.stringify(element.getAttribute(worded))}]` : plain;
  const [has] =
    worded || element.matches('select, textarea') ? [] : (/\p{L}[\p{L} ]{0,30}\p{L}/u.exec(element.textContent) ?? []);
  const alike = matchesOf(css).filter(
    ({ textContent }) => !has || textContent.toLowerCase().includes(has.toLowerCase()),
  );
  return { css, has, ...within, nth: alike.length > 1 ? alike.indexOf(element) : undefined };
}
targetOf.uses = [rowOf, rowTargetOf, selectorsOf];

/** Selectors that name what the element is or does, the best first. None has an id of a record. */
export function selectorsOf(element: Element, unique: string): string[] {
  const COMMAND = /^[\w.@-]*(action|act|op|do|cmd|view|tab|mode|page|controller|template)(_?id)?=/i;
  const like = (attribute: string, holder: Element | null = element, kept = /./): string | undefined => {
    const value = holder?.getAttribute(attribute)?.replace(location.origin, '');
    if (!value || /^(#|javascript:.*)$|^[:«_]r/.test(value)) return undefined;
    const isAddress = /href|action/.test(attribute);
    const [path = '', query] = isAddress ? value.split('?') : [value];
    const pieces = path.split(new RegExp(String.raw`[\w%.+-]*${unique}[\w%.+-]*|(?=[\w-]*\d)[\w-]{8,}|\d+`, 'i'));
    const operatorAt = (index: number): string => (index === pieces.length - 1 && query === undefined ? '$=' : '*=');
    // A word in the query may say what the link does. Any other value is an id, a token or an address.
    const isWord = (pair: string): boolean =>
      /^[\w.@-]+=[A-Z]?[a-z_-]+([A-Z][a-z]+)*$/.test(pair) && !pair.includes(unique);
    const words = query?.split(/[&#]/).filter((pair) => isWord(pair) && kept.test(pair)) ?? [];
    const tests = [...pieces.map((piece, index) => [operatorAt(index), piece]), ...words.map((pair) => ['*=', pair])];
    if (!/\p{L}{2}/u.test([...pieces, ...words].join(''))) return undefined;
    if (pieces.length === 1 && !isAddress) return `[${attribute}=${JSON.stringify(value)}]`;
    return tests.map(([operator, text]) => text && `[${attribute}${operator}${JSON.stringify(text)}]`).join('');
  };
  const tag = CSS.escape(element.localName);
  const { name, value, form } = element as HTMLInputElement;
  const forTests = element.getAttributeNames().filter((one) => /^data-(test(-?id)?|cy|qa)$/.test(one));
  const method = element.getAttribute('data-method')
    ? `[data-method=${JSON.stringify(element.getAttribute('data-method'))}]`
    : '';
  const isSubmit = form && element.matches('[type=submit], button:not([type])');
  const isChoice = name && element.matches('[type=radio], [type=checkbox], button[value]');
  const selectors = [
    isChoice && `[name=${JSON.stringify(name)}][value=${JSON.stringify(value)}]`,
    ...forTests.map((attribute) => like(attribute)),
    /^[a-z][a-z_-]*$/i.test(element.getAttribute('id') ?? '') && `#${element.getAttribute('id')}`,
    // Any other word may be the key of the record's folder, which an edit can change.
    ...[like('href', element, COMMAND), like('href')].map((tests) => tests && `${tag}${tests}${method}`),
    /^#[a-z][a-z_-]*$/i.test(element.getAttribute('href') ?? '') &&
      `a[href=${JSON.stringify(element.getAttribute('href'))}]`,
    like('formaction') && tag + like('formaction'),
    isSubmit && element.hasAttribute('type') && `form${like('action', form) ?? ''} ${tag}[type=submit]`,
    isSubmit && `form${like('action', form) ?? ''} :is([type=submit], button:not([type]))`,
    name && element.matches('input, select, textarea') && `${tag}[name=${JSON.stringify(name)}]`,
  ];
  return selectors.flatMap((css) => css || []);
}

/** The row of a list that the element is or is in. A plain element counts if it has a sibling of the same make. */
export function rowOf(dom: Dom, element: Element | null): Element | undefined {
  const makeOf = ({ classList, children }: Element): string =>
    `${classList[0]} ${[...children].map(({ localName }) => localName)}`;
  const isAlike = (one: Element, other: Element): boolean =>
    one.className === other.className || makeOf(one) === makeOf(other);
  // Each row may have a wrapper of its own.
  const neighboursOf = ({ parentElement: parent }: Element): Element[] =>
    parent?.children.length === 1
      ? [...(parent.parentElement?.querySelectorAll(':scope > * > :only-child') ?? [])]
      : [...(parent?.children ?? [])];
  const isRepeated = (one: Element): boolean =>
    one.children.length > 1 &&
    one.classList.length > 0 &&
    !one.querySelector('h1, table, input[type=text], textarea') &&
    neighboursOf(one).some((other) => other !== one && isAlike(one, other) && dom.isShown(other));
  const marked = element?.closest('tr, [role=row]') ?? element?.closest('li, article');
  if (marked || !element) return marked && !dom.isIn(marked, 'layout') ? marked : undefined;
  return isRepeated(element) ? element : rowOf(dom, element.parentElement);
}

/** The row by the mark of the record in it. Without one, it has no `has`. */
export function rowTargetOf(row: Element, unique: string): ElementQuery {
  // A row may also name the record that its own belongs to, whose mark comes later in the alphabet.
  const has = row.textContent
    .toLowerCase()
    .match(new RegExp(`a[a-z]${unique}`, 'g'))
    ?.sort()[0];
  return row.matches('tr, [role=row]') ? { role: 'row', has } : { css: rowSelectorOf(row), has };
}
rowTargetOf.uses = [rowSelectorOf];

export function rowSelectorOf(row: Element): string {
  const tag = CSS.escape(row.localName);
  if (row.matches('tr, li, article')) return tag;
  return row.matches('[role=row]') ? '[role=row]' : `${tag}.${CSS.escape(row.classList[0] ?? '')}`;
}
