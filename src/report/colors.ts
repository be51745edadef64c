import picocolors from 'picocolors';
import type { Tone } from './digest.ts';

export type Paint = Record<Tone | 'dim' | 'bold', (text: string) => string>;

/** Colour only on a terminal, and never under `NO_COLOR`. */
export function paintFor(stream: { isTTY?: boolean }): Paint {
  const colors = picocolors.createColors(isTerminal(stream) && !process.env.NO_COLOR);
  return {
    good: colors.green,
    bad: colors.red,
    warn: colors.yellow,
    plain: String,
    dim: colors.dim,
    bold: colors.bold,
  };
}

export function isTerminal(stream: { isTTY?: boolean }): boolean {
  return stream.isTTY === true && process.env.TERM !== 'dumb';
}
