// What a page says to its visitor, apart from its layout, links and buttons.

import {
  documentLines,
  type Field,
  isIn,
  isPartlyIn,
  type Line,
  type PageModel,
} from '../../browser/view/page-model.ts';

/** An error page is no larger than this. */
const MESSAGE_PAGE = { characters: 450, lines: 10, headings: 3, fields: 1 };
/** A heading such as "Internal Server Error #12" is the title of an issue. */
export const ISSUE_NUMBER = /#\d+/;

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

/** What a page that is little more than a message says. Empty for any other page. */
export function messagesOf(model: PageModel): string[] {
  const lines = isMessagePage(model) ? contentLines(model).filter(isMessage) : [];
  // A heading that comes after other text begins a section, as in a list of status codes.
  const firstText = lines.findIndex((line) => !isIn(line, 'heading'));
  const hasSections = firstText > 0 && lines.slice(firstText).some((line) => isIn(line, 'heading'));
  return (hasSections ? lines.slice(0, firstText) : lines).map(({ text }) => text);
}

export function lengthOf(lines: Line[]): number {
  return lines.reduce((sum, { text }) => sum + text.length, 0);
}

function isOnlyControls(line: Line): boolean {
  if (!line.spans || isIn(line, 'link', 'button')) return isIn(line, 'link', 'button');
  const controls = line.spans.filter((span) => isIn(span, 'link', 'button')).map(({ text }) => text);
  return controls.join('').replace(/\s/g, '') === line.text.replace(/\s/g, '');
}
