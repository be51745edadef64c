// Runs inside the page. Derives names for elements that have none, such as a table's name from the heading above it.
// Saved page outlines contain these names, so changing them affects users' stored outlines.

import type { Dom } from './dom.ts';

/** `sectionHeadings` are the headings of the page's own content, in document order. */
export function createNames(dom: Dom, sectionHeadings: Element[]) {
  // An element's first line of text. This leaves out the buttons and counters that a heading may also hold.
  const firstLine = (element: Element): string => {
    const pieces = dom.text().piecesIn(element);
    const texts = pieces.filter(({ holder }) => !dom.isIn(holder, 'frame', 'field')).map(({ line }) => line.text);
    return texts.find((text) => /\p{L}/u.test(text)) ?? texts[0] ?? dom.nameOf(element);
  };
  const isForScreenReaders = (one: Element): boolean => one.clientHeight === 1 || getComputedStyle(one).clip !== 'auto';
  const sections = sectionHeadings
    .filter((heading) => !isForScreenReaders(heading))
    .map((heading) => ({ heading, scope: heading.closest('aside, search, details, fieldset') }));
  const headingAbove = (element: Element): string => {
    const section = sections.findLast(
      ({ heading, scope }) =>
        heading.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING &&
        (!scope || scope.contains(element)),
    );
    return section ? firstLine(section.heading) : '';
  };
  const firstTables = new Map(
    dom
      .shown('table:has(th)')
      .reverse()
      .map((table) => [headingAbove(table), table]),
  );

  return {
    firstLine,
    headingAbove,
    /** A table's label, caption or heading. Later tables under the same heading add their first column's title. */
    ofTable(table: Element): string {
      const heading = headingAbove(table);
      const column = [...table.querySelectorAll('th')].map(({ textContent }) => textContent.trim()).find(Boolean);
      const byHeading = (firstTables.get(heading) === table && heading) || [heading, column].filter(Boolean).join(': ');
      return dom.labelOf(table) || table.querySelector('caption')?.textContent || byHeading;
    },
    ofForm(form: Element): string {
      const submit = form.querySelector('[type=submit], button:not([type])');
      const field = form.querySelector('input:not([type=hidden]), select, textarea');
      return dom.labelOf(form) || (submit && dom.nameOf(submit)) || (field && dom.nameOf(field)) || '';
    },
    ofLandmark(landmark: Element, kind: string): string {
      return kind === 'main content' ? '' : dom.labelOf(landmark) || (kind === 'navigation' ? firstLine(landmark) : '');
    },
    /** A control's identifier that survives rewording. An id with a digit or colon may be generated, so is unused. */
    handleOf(control: Element): string | undefined {
      const id = /^[a-z_-]+$/i.test(control.id) && control.id;
      const [address] = (control.getAttribute('href') ?? control.getAttribute('formaction') ?? '').split(/[?#]/);
      return control.getAttribute('name') || id || control.getAttribute('data-testid') || address || undefined;
    },
  };
}
