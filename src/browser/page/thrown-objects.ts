// Chrome reports only the class name of a thrown object that is not an Error, and no address for a script that does not
// parse. An init script writes both to the console, where the tab's log reads them.

const PREFIX = 'claude-runner:thrown ';
const UNPARSED = 'claude-runner:unparsed ';

export const REPORT_THROWN_OBJECTS = `(${reportThrownObjects})(...${JSON.stringify([PREFIX, UNPARSED])})`;

/** Parses the console message that `reportThrownObjects` writes for a thrown object. Undefined for other text. */
export function parseThrownObject(text: string): [className: string, description: string] | undefined {
  const [, className, description] = (text.startsWith(PREFIX) && /^\S+ (\S+) (.*)/s.exec(text)) || [];
  return className && description ? [className, description] : undefined;
}

/** Parses the console message for a script with a syntax error into `url:line`. Undefined for other text. */
export function parseUnparsedScript(text: string): string | undefined {
  return text.startsWith(UNPARSED) ? text.slice(UNPARSED.length) : undefined;
}

// Runs inside the page, before its scripts. Keep the wording the same as in the extension scaffold's monitor.js.
function reportThrownObjects(prefix: string, unparsed: string): void {
  if (window !== top) return;
  const { debug } = console;
  const describe = ({ message, code, status }: Record<string, unknown>, thrown: object): string =>
    typeof message === 'string' ? [code ?? status, message].filter(Boolean).join(': ') : JSON.stringify(thrown);
  const report = (event: Event, thrown: unknown): void => {
    if (typeof thrown !== 'object' || !thrown || thrown instanceof Error || 'stack' in thrown) return;
    // Report in a later task, since the page's own listeners may still mark the error as handled with `preventDefault`.
    setTimeout(() => {
      try {
        const description = describe(thrown as Record<string, unknown>, thrown);
        if (!event.defaultPrevented && description !== '{}')
          debug(`${prefix}${thrown.constructor?.name ?? 'Object'} ${description}`);
      } catch {}
    });
  };
  window.addEventListener('error', (event) => report(event, event.error));
  window.addEventListener('error', ({ error, filename, lineno }) => {
    if (error instanceof SyntaxError && !error.stack?.includes(filename)) debug(`${unparsed}${filename}:${lineno}`);
  });
  window.addEventListener('unhandledrejection', (event) => report(event, event.reason));
}
