import type { Progress } from '../results/progress.ts';
import type { Summary } from '../results/summary-types.ts';
import type { Tone } from './digest.ts';

/** All that the page shows. A report holds one; the dashboard sends a new one whenever something changes. */
export interface View {
  /** Undefined before the first sweep. */
  sweep?: { summary: Summary; headline: string; tone: Tone; takesGuidance: boolean };
  /** Attachments that travel inside the page, by path: text, or an image as a data URL. */
  files: Record<string, string>;
  live?: Live;
}

export interface Live {
  progress?: Progress;
  /** The page shows a sweep from the history, whose attachments are gone. */
  isEarlier: boolean;
  /** The entries of the history, by the key that `?sweep=` takes. */
  earlier: { sweep: string; startedAt: string; failed: number; partial?: string }[];
  /** For commands that name an attachment. */
  stateDir: string;
  stopRequested: boolean;
  pauseRequested: boolean;
  guidance: string;
  /** The end of `runner.log`. */
  log: string[];
}
