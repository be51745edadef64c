import type { Dom } from './dom.ts';

/** A line that holds something like `NaN` or `{{ name }}`, and where it stands. */
export interface Suspect {
  text: string;
  /** It is a link, or a heading on a page of writing, as the title of an issue or a chapter is. */
  isTitle: boolean;
  isHeading?: boolean;
  /** The page's address or title says so. */
  isAboutTemplates?: boolean;
  /** The heading of its column, or the term that it describes. */
  label: string;
  /** The page also shows the word as code, as a manual does. */
  isAlsoCode: boolean;
}

// Runs inside the page.
export function readSuspects(dom: Dom): Suspect[] {
  const MAX_LENGTH = 160;
  const SUSPECT =
    /NaN|undefined|null|Infinity|\[object \w+\]|Invalid [Dd]ate|<nil>|<no value>|%!\w?\(|%(\[\d\]|\d\$)?[sdv]\b|\{[{%]|\{\w+[,}]|[$#%]\{|<%|%\(\w+\)|translation|<(bound method|function|QuerySet) | object at |#<[A-Z]|\w@[\da-f]{6,8}\b|System\.|Resource id|0xc000|native code|0001-01-01|None\b/;
  const labelOf = (element: Element): string => {
    const cell = element.closest('td');
    const ofColumn = cell?.closest('table')?.rows[0]?.cells[cell.cellIndex];
    const term = ofColumn?.localName === 'th' ? ofColumn : (cell ?? element.closest('dd'))?.previousElementSibling;
    return term ? dom.textOf(term).slice(0, 60) : '';
  };
  const inText = dom.lines().filter(({ text }) => text.length <= MAX_LENGTH && SUSPECT.test(text));
  const fields = dom.shown('input') as HTMLInputElement[];
  const inFields = fields
    .filter(
      ({ type, value }) =>
        /^(text|email|tel|url)$/.test(type) && /^(NaN|undefined|\[object Object\]|Invalid Date)$/.test(value),
    )
    .filter(({ value }) => !decodeURIComponent(location.search.replace(/%(?![2-7][\da-f])/gi, '')).includes(value))
    .map((field) => ({ text: field.value, isTitle: false, label: dom.nameOf(field), isAlsoCode: false }));
  const code =
    inText.length > 0
      ? dom
          .shown('code, pre')
          .map(({ textContent }) => textContent)
          .join(' ')
      : '';
  const hasProse = (): boolean =>
    dom.shown('article p ~ p, p ~ p ~ p').some((one) => !dom.isInLayout(one)) ||
    dom.lines().some(({ block }) => dom.around(block, '[class*=markdown], .markup, .prose, .comment, .rst-content'));
  const isAboutTemplates = /template|snippet|macro/i.test(
    location.pathname + location.hash + document.title.replace(/\{.*\}/, ''),
  );

  const suspects = inText.flatMap(({ block, text, holders }) => {
    const holder = holders.find(({ textContent }) => SUSPECT.test(textContent)) ?? block;
    if (holders.some(dom.isInWriting) || dom.around(holder, 'pre, mark, var, textarea, option')) return [];
    const isHeading = dom.around(holder, 'h1, h2, h3, h4, [role=heading]') !== undefined;
    const isTitle = dom.around(holder, 'a[href]') !== undefined || (isHeading && hasProse());
    const isAlsoCode = code.includes(SUSPECT.exec(text)?.[0] ?? text);
    return [{ text, isTitle, isHeading, isAboutTemplates, label: labelOf(holder), isAlsoCode }];
  });
  return [...inFields, ...suspects].slice(0, 200);
}
