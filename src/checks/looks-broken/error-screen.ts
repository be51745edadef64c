import type { Content, Statement } from '../../browser/view/content.ts';
import type { Found } from '../page-check.ts';
import { inPlaceOfContent, isOnlyAMessage, messagesOf } from './message.ts';
import { SAYS_CRASHED, SAYS_ERROR } from './phrases.ts';

const TRACE = 'The page shows a stack trace';
/** One frame of a stack: in JavaScript, Java or .NET; Python; Ruby; PHP; Go. */
const FRAME =
  /\bat \S[^()]{0,120}(?:\(\S+:\d+(?::\d+)?\)|:\d+:\d+|\([^()]*\) in \S+:line \d+)|File "[^"]+", line \d+|\.rb:\d+:in |#\d+ \S+\.php\(\d+\)|\.go:\d+\b/g;
const NAMES_AN_EXCEPTION =
  /^(?:Uncaught |Unhandled exception\. |Exception in thread \S+ )?[\w.$\\:]*(?:Error|Exception)(?::| at |$)|^Traceback \(|^panic: |^Stack ?trace/i;
/** What is left of an exception where no stack is shown: its own words, a database's, or an API's answer. */
const RAW_ERROR =
  /^(?:Uncaught )?[\w.$\\]+(?:Error|Exception): \S|^(?:Error: )?Cannot read propert|^SQLSTATE\[\w+\]|^\{.{0,80}"errors?": ?(?:"\w|\[?\{)/;
/** What a framework prints in its debug mode. */
const DEBUG_OUTPUT =
  /^\w+(?:Error|Exception|DoesNotExist) at \/|^Server Error in '.*' Application|^(?:Fatal error|Parse error|Warning|Notice): .* in \S+\.php(?: on line |:)\d+|^(?:Liquid(?: syntax)?|FreeMarker template) error\b.*:|template: \S+ executing "/;

/** An error message or a stack trace, on a page whose status says that all is well. */
export function errorScreen(content: Content): Found | undefined {
  const said = content.statements.filter(({ isInWriting, isData }) => !isInWriting && !isData);
  if (DEBUG_OUTPUT.test(content.headline) && !/#\d+$/.test(content.headline))
    return inPlaceOfContent(TRACE, content.headline);
  const trace = traceIn(said, content) ?? said.find(({ text }) => DEBUG_OUTPUT.test(text) && !/#\d+$/.test(text));
  if (trace) return inPlaceOfContent(TRACE, trace.text.split(FRAME)[0]?.trim());

  const messages = messagesOf(content);
  const isTitled = messages.length > 0 && SAYS_ERROR.test(content.title);
  const message =
    messages.find((text, index) => SAYS_ERROR.test(text) || (text === '500' && index === 0)) ??
    rawError(messages, said) ??
    onlyErrorBox(content) ??
    (isTitled ? content.title : undefined);
  if (message) return inPlaceOfContent('The page shows an error in place of its content', message);

  const inPart = said.find(({ text, box, isHeading }) =>
    box
      ? text.length < 200 && (SAYS_ERROR.test(text) || RAW_ERROR.test(text))
      : isHeading && !content.isWriting && content.length < 1500 && SAYS_CRASHED.test(text) && !/#\d+/.test(text),
  );
  const key = inPart && `A part of the page shows an error: "${inPart.text}"`;
  return key ? { kind: 'assertion', key, message: key } : undefined;
}

// Only as the first text of the page. After other text, it is most likely being quoted.
function rawError(messages: string[], said: Statement[]): string | undefined {
  const first = said.find(({ isHeading }) => !isHeading)?.text;
  return messages.find((text) => text === first && RAW_ERROR.test(text));
}

// A manual or a bug report has prose around its trace, and a log has other lines before it.
function traceIn(said: Statement[], { isWriting }: Content): Statement | undefined {
  const framesIn = ({ text }: Statement): number => text.match(FRAME)?.length ?? 0;
  const frames = said.reduce((sum, statement) => sum + framesIn(statement), 0);
  const start = said.find(({ text }) => NAMES_AN_EXCEPTION.test(text) || SAYS_ERROR.test(text));
  if (!start || isWriting || frames < (start.text.startsWith('Traceback') ? 1 : 2)) return undefined;
  const proseBefore = said.slice(0, said.indexOf(start)).filter(({ isHeading }) => !isHeading);
  return proseBefore.length === 0 && !/#\d+$/.test(start.text) ? start : undefined;
}

// A page that shows nothing but an error box. This goes by its style, and so works in any language.
function onlyErrorBox(content: Content): string | undefined {
  const { statements, fields } = content;
  const body = statements.filter(({ isHeading, box }) => !isHeading || box);
  const isAllError =
    isOnlyAMessage(content) && fields === 0 && body.every(({ box, isData }) => box === 'error' && !isData);
  return isAllError && !/danger|delete|undone|sure/i.test(body.map(({ text }) => text).join(' '))
    ? body[0]?.text
    : undefined;
}
