// One thing that differs, as the rules find it. `differences.ts` groups changes into differences.

import type { Severity } from '../../results/failure.ts';
import { cut } from '../../system/text.ts';
import type { Difference } from '../difference.ts';
import type { BaseContent } from './base-content.ts';
import type { Row } from './lists.ts';
import type { ListMatch } from './match.ts';
import type { Entry, Views } from './view.ts';

const MAX_QUOTE = 70;

/** Each kind of change, with its topic. A kind's name is part of a finding's key, so never reword one. */
export const TOPICS = {
  access: 'access',
  exposed: 'access',
  broken: 'fault',
  fault: 'fault',
  'bad value': 'fault',
  rows: 'rows',
  order: 'rows',
  number: 'value',
  time: 'value',
  value: 'value',
  state: 'value',
  target: 'link',
  lost: 'part',
  added: 'part',
  request: 'request',
  wording: 'wording',
} as const satisfies Record<string, Difference['topic']>;

export interface Change {
  kind: keyof typeof TOPICS;
  severity: Severity;
  /** Completes "On /invoices, …" for this change alone. */
  message: string;
  /** Where it is, in words that hold no data. Changes of one kind in one place are one difference. */
  place: string;
  /** For a value: its column, term or form label. Other pages may show that field of the same record. */
  field?: string;
  /** The `key` of a fault that shows in many places, and has one cause. */
  cause?: string;
  isGeneric?: boolean;
  before?: Entry[];
  after?: Entry[];
  /** What the two versions show, for people. */
  shown?: { label?: string; before?: string; after?: string };
  /** For a value: how it differs, such as `lower`. */
  trend?: string;
  /** For a time: how many minutes later it is. */
  shift?: number;
  /** For other words in a row: the words that were replaced, and their replacement. */
  replaced?: [before: string, after: string];
  /** The list that it is in. */
  list?: ListMatch;
  evidence?: string;
}

/** A change of a control, before it is given its place. `detail` names the property that changed. */
export type ControlChange = Pick<Change, 'kind' | 'severity' | 'message' | 'shown' | 'field' | 'shift'> & {
  detail?: string;
};

/** What the rules know about the surroundings of an entry. */
export interface Context {
  views: Views;
  known: BaseContent;
  /** Set inside a row that both versions have. */
  row?: { list: ListMatch; before: Row; after: Row };
  /** The entries that are new in the row, or else on the page. */
  added: Entry[];
  /** The text of those entries. */
  addedText: string;
}

export function warning(message: string): ControlChange {
  return { kind: 'wording', severity: 'warning', message };
}

export function quote(text: string): string {
  return `"${cut(text, MAX_QUOTE)}"`;
}

/** Both texts, without a long beginning that they share. */
export function fromTo(before: string, after: string): { before: string; after: string } {
  let shared = 0;
  while (shared < before.length && before[shared] === after[shared]) shared++;
  const start = Math.max(before.length, after.length) > MAX_QUOTE ? before.lastIndexOf(' ', shared - 20) + 1 : 0;
  const shorten = (text: string): string => cut((start > 0 ? '…' : '') + text.slice(start), MAX_QUOTE);
  return { before: shorten(before), after: shorten(after) };
}

/** Where an entry is: its label, or else its place in the markup. */
export function placeOf({ kind, label, isLabelled, slot }: Entry, { row, known }: Context): string {
  const name = label && (isLabelled || !known.isData(label)) ? `"${label}"` : '';
  if (row) return `${row.list.base.place}: ${kind} ${isLabelled ? name : slot}`;
  return [kind, isLabelled ? '' : slot, name].filter(Boolean).join(' ');
}

/** What to call an entry, such as `the link "Edit"`. */
export function nameOf({ kind, raw, name, address }: Entry): string {
  const noun = kind === 'gauge' ? 'bar at' : kind;
  const text = raw.text || name || address;
  return text ? `the ${noun} ${quote(text)}` : `a ${kind}`;
}
