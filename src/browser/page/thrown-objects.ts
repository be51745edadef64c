// Chrome reports only the class name of a thrown object that is not an Error, and no address for a script that does not
// parse. An init script writes both to the console, where the tab's log reads them.

const PREFIX = 'claude-runner:thrown ';
const UNPARSED = 'claude-runner:unparsed ';

export const REPORT_THROWN_OBJECTS = `(${reportThrownObjects})(...${JSON.stringify([PREFIX, UNPARSED])})`;

/** The class name and the description, if the console message is such a report. */
export function parseThrownObject(text: string): [className: string, description: string] | undefined {
  const [, className, description] = (text.startsWith(PREFIX) && /^\S+ (\S+) (.*)/s.exec(text)) || [];
  return className && description ? [className, description] : undefined;
}

/** The script's address and line, if the console message is such a report. */
export function parseUnparsedScript(text: string): string | undefined {
  return text.startsWith(UNPARSED) ? text.slice(UNPARSED.length) : undefined;
}

// Runs inside the page, before its scripts. The scaffold's monitor.js words it the same way.
function reportThrownObjects(prefix: string, unparsed: string): void {
  if (window !== top) return;
  const { debug } = console;
  const describe = ({ message, code, status }: Record<string, unknown>, thrown: object): string =>
    typeof message === 'string' ? [code ?? status, message].filter(Boolean).join(': ') : JSON.stringify(thrown);
  const report = (event: Event, thrown: unknown): void => {
    if (typeof thrown !== 'object' || !thrown || thrown instanceof Error || 'stack' in thrown) return;
    // The page's own listeners come later, and may call `preventDefault` to mark the error as handled.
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
