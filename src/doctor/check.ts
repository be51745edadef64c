import { SetupError } from '../system/errors.ts';

/**
 * The result of one of `doctor`'s checks. The text of a `fault` or a `risk` includes the remedy. Only a `fault` means
 * "not ready".
 */
export interface Check {
  topic: string;
  verdict: 'fine' | 'risk' | 'fault';
  text: string;
}

const checkOf =
  (verdict: Check['verdict']) =>
  (topic: string, text: string): Check => ({ topic, verdict, text });

export const fine = checkOf('fine');
export const risk = checkOf('risk');
export const fault = checkOf('fault');

/** A `catch` handler that turns a `SetupError` into a fault, and rethrows any other error. */
export function asFault(topic: string): (error: unknown) => Check {
  return (error) => {
    if (error instanceof SetupError) return fault(topic, error.message);
    throw error;
  };
}
