/** What a page shows, as far as a starter check needs it. Its menus, header and footer are left out. */
export interface PageContent {
  /** The most prominent first. */
  headings: { selector: string; text: string }[];
  /** Lines of text that are in no link. */
  lines: string[];
  /** Selectors that match the data rows of the page's own table, and its own form, and none in the layout. */
  table?: string;
  form?: string;
  hasPassword: boolean;
}

export const NO_CONTENT: PageContent = { headings: [], lines: [], hasPassword: false };

/** Runs inside the page. */
export function readContent(): PageContent {
  const MENUS = 'nav, aside, [role=navigation], [role=complementary]';
  const LAYOUT = `${MENUS}, [role=banner], [role=contentinfo], :is(header, footer):not(main *, article *, section *)`;
  // Neither a header, nor one wide cell that says that there is no data.
  const DATA_ROW = 'tbody tr:has(> td:not([colspan]))';
  const squeeze = (text: string): string => text.replace(/\s+/g, ' ').trim();
  const shown = (selector: string): HTMLElement[] =>
    [...document.querySelectorAll<HTMLElement>(selector)].filter(
      (element) =>
        element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && element.offsetWidth > 1,
    );
  const main = shown('main')[0];
  const isOwn = (element: Element): boolean => !element.closest(LAYOUT) && (main?.contains(element) ?? true);
  const selectorFor = (tag: string): string => {
    if (main) return `main ${tag}`;
    const isInLayoutToo = [...document.querySelectorAll(tag)].some((element) => element.closest(LAYOUT));
    return isInLayoutToo ? `${tag}:not(nav *, aside *, body > header *, body > footer *)` : tag;
  };

  const headings = ['h1', 'h2', 'h3'].flatMap((tag) =>
    shown(tag)
      .filter(isOwn)
      .map(({ innerText }) => ({ selector: selectorFor(tag), text: squeeze(innerText.trim().split('\n')[0] ?? '') })),
  );
  const layoutText = squeeze(
    shown(`${LAYOUT}, a[href]`)
      .map(({ innerText }) => innerText)
      .join(' '),
  );
  const lines = shown('body, body :not(a, a *, script, style, textarea, option)')
    .slice(0, 2000)
    .filter(isOwn)
    .flatMap(({ childNodes }) => [...childNodes].filter((node) => node instanceof Text))
    .map(({ data }) => squeeze(data))
    .filter((line) => line !== '' && !layoutText.includes(line));
  return {
    headings: headings.filter(({ text }) => text !== '').slice(0, 10),
    lines: lines.slice(0, 30).map((line) => line.slice(0, 120)),
    table: shown(`table ${DATA_ROW}`).some(isOwn) ? `${selectorFor('table')} ${DATA_ROW}` : undefined,
    form: shown('form').some(isOwn) ? selectorFor('form') : undefined,
    hasPassword: shown('[type=password]').length > 0,
  };
}
