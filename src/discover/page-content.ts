import { documentLines, isIn, isPartlyIn, type Located, type PageModel } from '../browser/view/page-model.ts';

/** A page's main content, from which `init` writes starter checks. Menus, header and footer are left out. */
export interface PageContent {
  /** The page's headings, ordered by level with `h1` first. */
  headings: { selector: string; text: string }[];
  /** The lines of the page's text that are not part of a link. */
  lines: string[];
  /** CSS selectors for the data rows of the page's table, and for its form. Neither matches in the site's layout. */
  table?: string;
  form?: string;
  hasPassword: boolean;
}

export const NO_CONTENT: PageContent = { headings: [], lines: [], hasPassword: false };

/** Selects table rows with data. Skips header rows, and a row with one wide cell such as "No results". */
const DATA_ROW = 'tbody tr:has(> td:not([colspan]))';

export function contentOf(model: PageModel): PageContent {
  const hasMain = model.landmarks.some(({ place }) => place.endsWith(' main'));
  const isOwn = (one: Located): boolean => !isIn(one, 'layout', 'folded') && (!hasMain || isIn(one, 'main'));
  const selectorFor = (tag: string, all: Located[]): string => {
    if (hasMain) return `main ${tag}`;
    return all.every(isOwn) ? tag : `${tag}:not(nav *, aside *, body > header *, body > footer *)`;
  };

  const headings = ['h1', 'h2', 'h3'].flatMap((tag) => {
    const all = model.headings.filter(({ place }) => place.endsWith(` ${tag}`));
    return all
      .filter((one) => isOwn(one) && one.name)
      .map(({ name }) => ({ selector: selectorFor(tag, all), text: name }));
  });
  // Skip text that also appears in a menu or a link: a check for it would pass even if the main content were gone.
  const allLines = documentLines(model);
  const sharedText = allLines
    .filter((line) => !isOwn(line) || isPartlyIn(line, 'link'))
    .map(({ text }) => text)
    .join(' ');
  const lines = allLines.slice(0, 2000).filter((line) => isOwn(line) && !sharedText.includes(line.text));
  const hasRows = model.lists.some((list) => isOwn(list) && list.place.endsWith(' tbody'));
  return {
    headings: headings.slice(0, 10),
    lines: lines.slice(0, 30).map(({ text }) => text.slice(0, 120)),
    table: hasRows ? `${selectorFor('table', model.tables)} ${DATA_ROW}` : undefined,
    form: model.forms.some(isOwn) ? selectorFor('form', model.forms) : undefined,
    hasPassword: model.fields.some((field) => field.type === 'password' && !isIn(field, 'folded')),
  };
}
