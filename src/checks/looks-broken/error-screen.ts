// Finds an error message or a stack trace on a page that has a successful HTTP status.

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

/** How many lines at the top of a page are all checked. Below them, only headings and alerts are. */
const TOP_LINES = 40;
const MAX_LINE_LENGTH = 2000;
/** Matches one stack frame in JavaScript, Java, .NET, Python, Ruby, PHP or Go. */
const FRAME =
  /\bat \S[^()]{0,120}(?:\(\S+:\d+(?::\d+)?\)|:\d+:\d+|\([^()]*\) in \S+:line \d+)|File "[^"]+", line \d+|\.rb:\d+:in |#\d+ \S+\.php\(\d+\)|\.go:\d+\b/g;
const NAMES_AN_EXCEPTION =
  /^(?:Uncaught |Unhandled exception\. |Exception in thread \S+ )?[\w.$\\:]*(?:Error|Exception)(?::| at |$)|^Traceback \(|^panic: |^Stack ?trace/i;
/** An exception's message with no stack, a database error, or an API's error answer. */
const RAW_ERROR =
  /^(?:Uncaught )?[\w.$\\]+(?:Error|Exception): \S|^(?:Error: )?Cannot read propert|^SQLSTATE\[\w+\]|^\{.{0,80}"errors?": ?(?:"\w|\[?\{)/;
/** Matches the error output of a web framework in debug mode, such as Django, ASP.NET or PHP. */
const DEBUG_OUTPUT =
  /^\w+(?:Error|Exception|DoesNotExist) at \/|^Server Error in '.*' Application|^(?:Fatal error|Parse error|Warning|Notice): .* in \S+\.php(?: on line |:)\d+|^(?:Liquid(?: syntax)?|FreeMarker template) error\b.*:|template: \S+ executing "/;

/** Finds an error shown on the page. `hidesOtherFaults` is set if the error replaces all of the content. */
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

// The `h1` is checked too, since a debug page may put it in a `<header>`, which `lines` leaves out.
function debugOutput({ headings }: PageModel, lines: Line[]): string | undefined {
  const headline = headings.find(({ level }) => level === 1)?.text ?? '';
  return [headline, ...lines.map(({ text }) => text)].find((text) => DEBUG_OUTPUT.test(text) && !/#\d+$/.test(text));
}

// A stack trace counts only if just headings precede it. Manuals, bug reports and logs have other text first.
function stackTrace({ appearance }: PageModel, lines: Line[]): string | undefined {
  const start = lines.find(({ text }) => NAMES_AN_EXCEPTION.test(text) || SAYS_ERROR.test(text));
  if (!start || appearance.looksLikeWriting || /#\d+$/.test(start.text)) return undefined;
  const frames = lines.flatMap(({ text }) => text.match(FRAME) ?? []);
  const comesFirst = lines.slice(0, lines.indexOf(start)).every((line) => isIn(line, 'heading'));
  return comesFirst && frames.length >= (start.text.startsWith('Traceback') ? 1 : 2) ? start.text : undefined;
}

function errorMessage(model: PageModel, lines: Line[]): string | undefined {
  const messages = messagesOf(model);
  // An exception message counts only as the page's first text. After other text, it is most likely a quotation.
  const firstText = lines.find((line) => !isIn(line, 'heading'))?.text;
  return (
    messages.find(
      (text, index) => SAYS_ERROR.test(text) || SAYS_REFUSED.test(text) || (text === '500' && index === 0),
    ) ?? messages.find((text) => text === firstText && RAW_ERROR.test(text))
  );
}

// Finds a page that is only an error-styled box, in any language. Delete confirmations look the same, and are skipped.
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
