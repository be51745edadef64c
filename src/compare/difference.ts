import type { Severity } from '../results/failure.ts';
import type { Side } from './version.ts';

/** One way in which the head's capture differs from the base's. */
export interface Difference {
  /** `error` for behaviour, and `warning` for wording, layout and additions. */
  severity: Severity;
  topic: 'access' | 'fault' | 'rows' | 'value' | 'link' | 'part' | 'request' | 'wording';
  /** Completes the sentence "On /invoices, …", as in `every total is lower (March: 120.00 → 100.00)`. */
  message: string;
  /** Names the cause, and is the same on every page that shows it. The finding's id is made from it. */
  key: string;
  /** `key` says nothing of the cause, as with a status, so the page's address pattern is added to it. */
  isGeneric?: boolean;
  /**
   * Names the part of the page that differs, whatever it holds. If two captures of the base differ at a spot, then a
   * difference between the versions at that spot is noise.
   */
  spot: string;
  /** The spot is in the layout that all pages share. */
  isInLayout?: boolean;
  /** The first few values that differ. */
  changes: { label?: string; before?: string; after?: string }[];
  /** The values that differ beyond `changes`. Missing if they are too many, or were not counted. */
  otherChanges?: Difference['changes'];
  /** What to mark in each version's screenshot: whole lines of text, as `Line.text` has them. */
  marks: Record<Side, string[]>;
  evidence?: string;
}
