// Finds an error message or a stack trace on a page whose status says that all is well.

import { isIn, type Line, type PageModel } from '../../browser/view/page-model.ts';
import { type Found, inPlaceOfContent } from '../page-check.ts';
import {
  contentFields,
  contentLines,
  ISSUE_NUMBER,
  isMessage,
  isMessagePage,
  lengthOf,
  messagesOf,
} from './content.ts';
import { SAYS_CRASHED, SAYS_ERROR, SAYS_REFUSED } from './phrases.ts';

/** Further down a page, only headings and alerts are looked at. */
const TOP_LINES = 40;
const MAX_LINE_LENGTH = 2000;
/** One frame of a stack: in JavaScript, Java or .NET; Python; Ruby; PHP; Go. */
const FRAME =
  /\bat \S[^()]{0,120}(?:\(\S+:\d+(?::\d+)?\)|:\d+:\d+|\([^()]*\) in \S+:line \d+)|File "[^"]+", line \d+|\.rb:\d+:in |#\d+ \S+\.php\(\d+\)|\.go:\d+\b/g;
const NAMES_AN_EXCEPTION =
  /^(?:Uncaught |Unhandled exception\. |Exception in thread \S+ )?[\w.$\\:]*(?:Error|Exception)(?::| at |$)|^Traceback \(|^panic: |^Stack ?trace/i;
/** An exception's message with no stack, a database error, or an API's error answer. */
const RAW_ERROR =
  /^(?:Uncaught )?[\w.$\\]+(?:Error|Exception): \S|^(?:Error: )?Cannot read propert|^SQLSTATE\[\w+\]|^\{.{0,80}"errors?": ?(?:"\w|\[?\{)/;
/** What a framework prints in its debug mode. */
const DEBUG_OUTPUT =
  /^\w+(?:Error|Exception|DoesNotExist) at \/|^Server Error in '.*' Application|^(?:Fatal error|Parse error|Warning|Notice): .* in \S+\.php(?: on line |:)\d+|^(?:Liquid(?: syntax)?|FreeMarker template) error\b.*:|template: \S+ executing "/;

/** The result has `hidesOtherFaults` if the error stands in place of the page's content, and not just of a part. */
export function errorScreen(model: PageModel): Found | undefined {
  const lines = contentLines(model)
    .filter((line, index) => index < TOP_LINES || isInBox(line) || isIn(line, 'heading'))
    .filter(isMessage)
    .map((line) => ({ ...line, text: line.text.slice(0, MAX_LINE_LENGTH) }));

  const trace = stackTrace(model, lines) ?? debugOutput(model, lines);
  if (trace !== undefined) return inPlaceOfContent('The page shows a stack trace', trace.split(FRAME)[0]?.trim());
  const message = errorMessage(model, lines) ?? loneErrorBox(model) ?? errorTitle(model);
  if (message) return inPlaceOfContent('The page shows an error in place of its content', message);

  const quote = errorInPart(model, lines);
  const key = `A part of the page shows an error: "${quote}"`;
  return quote ? { kind: 'assertion', key, message: key, quote } : undefined;
}

// A debug page may have its headline in a `<header>`, which is not content.
function debugOutput({ headings }: PageModel, lines: Line[]): string | undefined {
  const headline = headings.find(({ level }) => level === 1)?.text ?? '';
  return [headline, ...lines.map(({ text }) => text)].find((text) => DEBUG_OUTPUT.test(text) && !/#\d+$/.test(text));
}

// A manual or a bug report has prose before its trace, and a log has other lines before it.
function stackTrace({ appearance }: PageModel, lines: Line[]): string | undefined {
  const start = lines.find(({ text }) => NAMES_AN_EXCEPTION.test(text) || SAYS_ERROR.test(text));
  if (!start || appearance.looksLikeWriting || /#\d+$/.test(start.text)) return undefined;
  const frames = lines.flatMap(({ text }) => text.match(FRAME) ?? []);
  const comesFirst = lines.slice(0, lines.indexOf(start)).every((line) => isIn(line, 'heading'));
  return comesFirst && frames.length >= (start.text.startsWith('Traceback') ? 1 : 2) ? start.text : undefined;
}

function errorMessage(model: PageModel, lines: Line[]): string | undefined {
  const messages = messagesOf(model);
  // After other text, an exception's message is most likely being quoted.
  const firstText = lines.find((line) => !isIn(line, 'heading'))?.text;
  return (
    messages.find(
      (text, index) => SAYS_ERROR.test(text) || SAYS_REFUSED.test(text) || (text === '500' && index === 0),
    ) ?? messages.find((text) => text === firstText && RAW_ERROR.test(text))
  );
}

// This goes by the box's style, and so works in any language. A warning before a deletion has the same style.
function loneErrorBox(model: PageModel): string | undefined {
  if (!isMessagePage(model) || contentFields(model).length > 0) return undefined;
  const body = contentLines(model).filter((line) => !isIn(line, 'heading') || isInBox(line));
  const isAllError = body.every((line) => line.isStyledAsError && !isIn(line, 'item'));
  return isAllError && !body.some(({ text }) => /danger|delete|undone|sure/i.test(text)) ? body[0]?.text : undefined;
}

function errorTitle(model: PageModel): string | undefined {
  return SAYS_ERROR.test(model.title) && messagesOf(model).length > 0 ? model.title : undefined;
}

function errorInPart(model: PageModel, lines: Line[]): string | undefined {
  const isArticle = model.appearance.looksLikeWriting || lengthOf(contentLines(model)) >= 1500;
  const saysError = (line: Line): boolean =>
    isInBox(line)
      ? line.text.length < 200 && (SAYS_ERROR.test(line.text) || RAW_ERROR.test(line.text))
      : isIn(line, 'heading') && !isArticle && SAYS_CRASHED.test(line.text) && !ISSUE_NUMBER.test(line.text);
  return lines.find(saysError)?.text;
}

function isInBox(line: Line): boolean {
  return line.isStyledAsError === true || isIn(line, 'alert');
}
