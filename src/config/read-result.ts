import { SetupError } from '../system/errors.ts';
import type { ReadResult } from './schema.ts';

/** `auditPanel.readResult` as an expression that can run inside the page. */
export function readResultSource(readResult: ReadResult): string {
  const written = readResult.toString();
  const source = [`(${written})`, `Object.values({${written}})[0]`].find(isExpression);
  if (!source || /^async\b/.test(written)) {
    throw new SetupError('auditPanel.readResult must be a plain function: not async, bound or built in.');
  }

  const referenceError = referenceErrorIn(source);
  if (referenceError) {
    throw new SetupError(
      `auditPanel.readResult uses a variable that is defined outside the function (${referenceError}). The function runs in the page, so define the variable inside it.`,
    );
  }
  return source;
}

function isExpression(source: string): boolean {
  try {
    new Function(`return ${source}`);
    return true;
  } catch {
    return false;
  }
}

/**
 * Runs the function without its closure, on a stub that has every property. Returns the message of any
 * `ReferenceError`.
 */
function referenceErrorIn(source: string): string | undefined {
  const anything: unknown = new Proxy(() => {}, {
    get: (_, key) => (key === Symbol.toPrimitive ? () => 1 : key === Symbol.iterator ? () => [].values() : anything),
    apply: () => anything,
  });
  try {
    new Function('window', 'document', 'location', 'localStorage', 'sessionStorage', `return ${source}`)(
      ...Array(5).fill(anything),
    )(anything, 'page');
  } catch (error) {
    if (error instanceof ReferenceError) return error.message;
  }
  return undefined;
}
