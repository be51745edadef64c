import { classifyFailure } from '../results/classify.ts';
import type { Failure } from '../results/failure.ts';
import type { LogCheck } from './page-check.ts';

export const check: LogCheck = {
  run({ log }) {
    // A thrown object is logged twice: in full by the runner, and by the browser as just its class name or `Object`.
    const described = new Set(log.uncaughtErrors.flatMap(({ className }) => (className ? [className, 'Object'] : [])));
    return log.uncaughtErrors
      .filter(({ text }) => !described.has(text))
      .map(({ text, stack, className }) => ({
        ...kindOfScriptError(text),
        message: `Uncaught ${text}`,
        key: `Uncaught ${text}`,
        quote: text,
        formerKey: className && `Uncaught ${className}`,
        evidence: stack,
      }));
  },
};

/** Classifies a script error. An error about a failed request counts as a network failure, and can be retried. */
export function kindOfScriptError(text: string): Pick<Failure, 'kind' | 'retryable'> {
  return classifyFailure(text) === 'network' ? { kind: 'network', retryable: true } : { kind: 'script' };
}
