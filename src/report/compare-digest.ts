// The headline and the text sections of a comparison.

import type { Base } from '../results/events.ts';
import { isError, type ShownDifference } from '../results/failure.ts';
import { countScope, describeBase, scopeOfSummary } from '../results/labels.ts';
import { isUnderWay } from '../results/progress.ts';
import type { Finding, Summary } from '../results/summary-types.ts';
import { cut, duration, oneLine, plural, shortList } from '../system/text.ts';
import { type Digest, type DigestLine, type DigestSection, section } from './digest.ts';

/** Warnings get fewer lines than errors, so that the errors stay on the screen. */
const MAX_WARNINGS = 5;
const MAX_CHANGES = 3;

/** Titles of the sweep summary's sections that a comparison shows too. */
const OF_SWEEP = ['Not checked', 'Fixed', 'Known', 'Browsers and devices', 'Incidents'];

/** Such as `2 differences in behaviour from main (1a2b3c4), 1 warning`. */
export function compareHeadline(base: Base, summary: Summary): Pick<Digest, 'headline' | 'tone'> {
  const { total, passed, failed, skipped, pending } = summary.jobs;
  const open = summary.findings.filter(({ known }) => !known);
  const errors = open.filter(isError).length;
  const [warnings, known] = [open.length - errors, summary.findings.length - open.length];
  const isWhole = pending === 0 && summary.state !== 'halted';
  const remarks = [
    warnings > 0 && plural(warnings, 'warning'),
    known > 0 && `${known} known`,
    skipped > 0 && `${skipped} skipped`,
    pending > 0 && `${pending} pending`,
  ].filter(Boolean);
  const withRemarks = (text: string): string => [text, ...remarks].join(', ');

  const name = describeBase(base);
  if (passed + failed === 0 && isUnderWay(summary.state))
    return { headline: withRemarks(`Comparing with ${name}`), tone: 'plain' };
  if (passed + failed === 0)
    return { headline: withRemarks(`Nothing compared with ${name}`), tone: total > 0 ? 'warn' : 'plain' };
  if (errors > 0)
    return { headline: withRemarks(`${plural(errors, 'difference')} in behaviour from ${name}`), tone: 'bad' };
  const headline = withRemarks(
    `No ${known > 0 ? 'other ' : ''}difference in behaviour from ${name}${isWhole ? '' : ' so far'}`,
  );
  return { headline, tone: isWhole && skipped === 0 ? 'good' : 'warn' };
}

export function compareSections(summary: Summary, ofSweep: DigestSection[]): DigestSection[] {
  const open = summary.findings.filter(({ known }) => !known);
  const warnings = open.filter((finding) => !isError(finding));
  const byNote = Map.groupBy(summary.results, ({ note }) => note);
  const notes = [...byNote].flatMap(([note, jobs]) =>
    note ? `${shortList([...new Set(jobs.map(({ subject }) => subject.name))])} — ${cut(note, 240)}` : [],
  );
  const time = `${duration(summary.durationMs)} for ${countScope(scopeOfSummary(summary))}`;
  return [
    ...ofSweep.filter(({ title }) => title === 'Partial run'),
    section('Differences in behaviour', 'bad', open.filter(isError).map(describeDifference)),
    section('Warnings: wording, layout and additions', 'warn', warnings.map(headOf), MAX_WARNINGS),
    section('Notes', 'plain', notes, MAX_WARNINGS),
    ...ofSweep.filter(({ title }) => OF_SWEEP.includes(title)),
    section('Time', 'plain', summary.jobs.pending > 0 ? [] : [time]),
  ];
}

/** A difference with the values that its message leaves out, and the steps if it takes more than opening the page. */
export function describeDifference(finding: Finding): DigestLine {
  const { message, steps, difference } = finding;
  const isInMessage = ({ before = '', after = '' }: Change): boolean =>
    message.includes(before) && message.includes(after);
  const changes = (difference?.changes ?? []).filter((change) => !isInMessage(change)).slice(0, MAX_CHANGES);
  const details = [...changes.map(describeChange), ...(steps.length > 1 ? [`To see it: ${steps.join(' › ')}`] : [])];
  return { text: headOf(finding), details };
}

type Change = ShownDifference['changes'][number];

/** Such as `March: 120.00 → 100.00`. */
export function describeChange({ label, before, after }: Change): string {
  const shown = (value?: string): string => (value === undefined ? '(none)' : cut(oneLine(value), 100) || '(empty)');
  return `${label ? `${cut(oneLine(label), 60)}: ` : ''}${shown(before)} → ${shown(after)}`;
}

/** A difference's message names its page, so the routes are added only if there are several. */
function headOf({ id, message, routes, difference }: Finding): string {
  const text = cut(oneLine(message), 320);
  if (!difference) return `${shortList(routes)} — ${text} [${id}]`;
  return `${text} [${id}${routes.length > 1 ? `, found from ${shortList(routes)}` : ''}]`;
}
