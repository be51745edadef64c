// Runs inside the page. Names the parts that have no name of their own, such as a table after the heading above it.
// Stored outlines hold these names.

import type { Dom } from './dom.ts';

/** `sectionHeadings` are the headings of the page's own content, in document order. */
export function createNames(dom: Dom, sectionHeadings: Element[]) {
  // A heading may also hold buttons and counters.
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
    /** Where tables share a heading, the later ones are told apart by their first column. */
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
    /** What identifies a control whatever its wording. An id with a digit or a colon may be generated. */
    handleOf(control: Element): string | undefined {
      const id = /^[a-z_-]+$/i.test(control.id) && control.id;
      const [address] = (control.getAttribute('href') ?? control.getAttribute('formaction') ?? '').split(/[?#]/);
      return control.getAttribute('name') || id || control.getAttribute('data-testid') || address || undefined;
    },
  };
}
