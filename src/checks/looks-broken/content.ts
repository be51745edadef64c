// Extracts a page's own content and messages, without its shared layout, links and buttons.

import {
  documentLines,
  type Field,
  isIn,
  isPartlyIn,
  type Line,
  type PageModel,
} from '../../browser/view/page-model.ts';

/** The size limits up to which a page can count as a bare message, such as an error page. */
const MESSAGE_PAGE = { characters: 450, lines: 10, headings: 3, fields: 1 };
/** A heading such as "Internal Server Error #12" is the title of an issue. */
export const ISSUE_NUMBER = /#\d+/;
/** Matches a title that is followed directly by a sentence, as in `<b>Permission denied</b> Ask your manager.` */
const RUN_IN_TITLE = /^\p{Lu}\p{Ll}+ \p{L}+(?= \p{Lu}\p{Ll}* \p{Ll}.*[.!]$)/u;

export function contentLines(model: PageModel): Line[] {
  const outsideLayout = documentLines(model).filter((line) => !isIn(line, 'layout'));
  const hasMain = model.landmarks.some(({ kind }) => kind === 'main content');
  const inMain = hasMain ? outsideLayout.filter((line) => isIn(line, 'main', 'dialog', 'alert')) : [];
  return (inMain.length > 0 ? inMain : outsideLayout).filter((line) => !isOnlyControls(line));
}

export function contentFields({ fields }: PageModel): Field[] {
  return fields.filter((field) => field.type !== 'label' && !isIn(field, 'layout', 'folded'));
}

/** Whether the line is the app's own message, and neither data nor something that a person wrote. */
export function isMessage(line: Line): boolean {
  return !isIn(line, 'item') && !isPartlyIn(line, 'writing');
}

/** Whether the page is little more than a message, as an error page is. */
export function isMessagePage(model: PageModel): boolean {
  const lines = contentLines(model);
  const headings = lines.filter((line) => isIn(line, 'heading'));
  return (
    lines.length > 0 &&
    lines.length <= MESSAGE_PAGE.lines &&
    lengthOf(lines) <= MESSAGE_PAGE.characters &&
    headings.length <= MESSAGE_PAGE.headings &&
    contentFields(model).filter(({ type }) => type !== 'search').length <= MESSAGE_PAGE.fields &&
    !model.appearance.looksLikeWriting &&
    !headings.some(({ text }) => ISSUE_NUMBER.test(text))
  );
}

/** The texts of a page that is little more than a message, such as an error page. Empty for any other page. */
export function messagesOf(model: PageModel): string[] {
  if (!isMessagePage(model)) return [];
  // The first line counts even in a table cell, as the table may be for layout. A table with column headers is data.
  const opensPage = (line: Line, index: number): boolean =>
    index === 0 && model.columns.length === 0 && !isPartlyIn(line, 'writing');
  const lines = contentLines(model).filter((line, index) => isMessage(line) || opensPage(line, index));
  // A heading after a sentence starts a new section, as in a list of status codes. Then keep only the opening lines.
  const firstSentence = lines.findIndex((line) => !isIn(line, 'heading') && /[.:!?。]$/.test(line.text));
  const hasSections = firstSentence > 0 && lines.slice(firstSentence).some((line) => isIn(line, 'heading'));
  const texts = (hasSections ? lines.slice(0, firstSentence) : lines).map(({ text }) => text);
  const headline = model.headings.find((heading) => heading.level === 1 && isIn(heading, 'layout'))?.text;
  return [...texts, ...texts.flatMap((text) => RUN_IN_TITLE.exec(text)?.[0] ?? []), ...(headline ? [headline] : [])];
}

export function lengthOf(lines: Line[]): number {
  return lines.reduce((sum, { text }) => sum + text.length, 0);
}

function isOnlyControls(line: Line): boolean {
  if (!line.spans || isIn(line, 'link', 'button')) return isIn(line, 'link', 'button');
  const controls = line.spans.filter((span) => isIn(span, 'link', 'button')).map(({ text }) => text);
  return controls.join('').replace(/\s/g, '') === line.text.replace(/\s/g, '');
}
