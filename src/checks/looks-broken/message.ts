import type { Content } from '../../browser/view/content.ts';
import type { Found } from '../page-check.ts';

/** Whether the page is little more than a message, as an error page is. */
export function isOnlyAMessage({ statements, length, fields, isWriting }: Content): boolean {
  const headings = statements.filter(({ isHeading }) => isHeading).length;
  const isNumbered = statements.some(({ isHeading, text }) => isHeading && /#\d+/.test(text));
  const isShort = length > 0 && length <= 450 && statements.length <= 10 && headings <= 3;
  return isShort && fields <= 1 && !isWriting && !isNumbered;
}

/** What such a page says to its visitor. */
export function messagesOf(content: Content): string[] {
  const own = isOnlyAMessage(content) ? content.statements.filter((one) => !one.isData && !one.isInWriting) : [];
  // A heading that comes after other text begins a section, as in a list of status codes.
  const firstText = own.findIndex(({ isHeading }) => !isHeading);
  const hasSections = firstText > 0 && own.slice(firstText).some(({ isHeading }) => isHeading);
  return (hasSections ? own.slice(0, firstText) : own).map(({ text }) => text);
}

/** A fault that stands in place of the page's content. The quote is no part of its key, as it may hold ids. */
export function inPlaceOfContent(key: string, quote?: string): Found {
  const message = quote ? `${key}: "${quote}"` : key;
  return { kind: 'assertion', key, message, isGeneric: true, hidesOtherFaults: true };
}
