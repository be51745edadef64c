import type { UncaughtError } from '../browser/page/page-log.ts';
import { oneLine } from '../system/text.ts';
import type { LogCheck, LogContext } from './page-check.ts';
import { kindOfScriptError } from './uncaught-errors.ts';

export const check: LogCheck = {
  run: (context) =>
    context.log.consoleErrors
      .filter(({ text }) => !repeatsAnotherFault(text, context))
      .map(({ text, url }) => {
        // React logs a format string such as `%o %s` before its message, and a stack after it.
        const readable = text.replace(/^(%[a-zO]\s*)+/, '').replace(/\n\s+at .*/g, '');
        const key = `Console error: ${readable}`;
        return { ...kindOfScriptError(readable), message: key, key, quote: readable, evidence: url };
      }),
};

// Whether a console error duplicates an exception or a failed request. Frameworks and the browser often log both.
function repeatsAnotherFault(text: string, { log, settings }: LogContext): boolean {
  const logged = oneLine(text);
  const isThrown = ({ text }: UncaughtError): boolean => {
    const thrown = oneLine(text)
      .replace(/^(\(in promise\) )?(\w+: )?/, '')
      .slice(0, 100);
    return thrown.length > 3 && logged.includes(thrown);
  };
  return (
    (settings.uncaughtErrors && log.uncaughtErrors.some(isThrown)) ||
    (settings.failedRequests &&
      log.requestErrors.some(({ url }) => logged.includes(`'${url}'`) || logged.includes(`“${url}”`)))
  );
}
