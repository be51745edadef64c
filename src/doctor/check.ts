import { SetupError } from '../system/errors.ts';

/** One thing that the doctor looked at. A `fault` or a `risk` says its remedy; only a `fault` means "not ready". */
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

/** For `catch`: what would keep a sweep from starting is a fault here. */
export function asFault(topic: string): (error: unknown) => Check {
  return (error) => {
    if (error instanceof SetupError) return fault(topic, error.message);
    throw error;
  };
}
