import type { Tone } from '../report/digest.ts';

/** A mail has no style sheet, so each element carries its own colours. */
export const COLOURS: Record<Tone | 'muted' | 'line', string> = {
  bad: '#b42318',
  warn: '#93580a',
  good: '#12753f',
  plain: '#1d2433',
  muted: '#5b6477',
  line: '#e4e7ee',
};
