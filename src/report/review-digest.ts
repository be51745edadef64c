import { allSubjects } from '../results/by-subject.ts';
import { countSubjects, dollars, kindsOfNames } from '../results/labels.ts';
import { isUnderWay } from '../results/progress.ts';
import type { Criterion, Opinion, Review, ReviewError } from '../results/review.ts';
import type { Summary } from '../results/summary-types.ts';
import { cut, duration, oneLine, shortList } from '../system/text.ts';
import { describeDifference } from './compare-digest.ts';
import type { Digest, DigestLine, DigestSection, Tone } from './digest.ts';
import { describeFinding, section } from './digest.ts';
import {
  describeChange,
  describeIntent,
  evidenceOf,
  INTENDED_TITLE,
  OPINION_TITLE,
  SUSPICION_LABELS,
  SUSPICIONS_TITLE,
  screenLabel,
  statusLabel,
} from './review-labels.ts';

export const CRITERIA_TITLE = 'Criteria';

const VERDICTS = {
  pass: { word: 'Passed', tone: 'good' },
  block: { word: 'Blocked', tone: 'bad' },
  incomplete: { word: 'Incomplete', tone: 'warn' },
} as const;

/** Titles of the sweep summary's sections to reuse in a review, before (`first`) and after "About this review". */
const OF_SWEEP = { first: ['Warnings', 'Known', 'Fixed', 'Flaky'], last: ['Incidents'] };

export function reviewHeadline(review: Review, { state, jobs }: Summary): Pick<Digest, 'headline' | 'tone'> {
  if (isUnderWay(state))
    return { headline: `Under review: ${jobs.total - jobs.pending} of ${jobs.total} done`, tone: 'plain' };
  const { word, tone } = VERDICTS[review.verdict];
  return { headline: `${word}: ${review.reasons.join(', ')}`, tone };
}

export function reviewSections(review: Review, summary: Summary, ofSweep: DigestSection[]): DigestSection[] {
  const { criteria, suspicions, intendedDifferences, sinceLastReview, notChecked, opinion } = review;
  const errorLines = (errors: ReviewError[]): DigestLine[] =>
    errors.flatMap((error) =>
      describeFinding(summary.findings.find(({ id }) => id === error.id) ?? error, error.routes),
    );
  const taken = (titles: string[]): DigestSection[] => ofSweep.filter(({ title }) => titles.includes(title));
  const toneOf = (list: Criterion[]): Tone => (list.some(({ status }) => status === 'not-met') ? 'bad' : 'plain');
  const differenceLines = review.differences.flatMap(({ id }) =>
    summary.findings.filter((finding) => finding.id === id).map(describeDifference),
  );
  const intendedLines = intendedDifferences.map((difference) => ({
    text: `${cut(oneLine(difference.message), 320)} [${difference.id}]`,
    details: [oneLine(describeIntent(difference))],
  }));

  return [
    // Built without `section()`, which would truncate the list. Every criterion must be shown.
    {
      title: CRITERIA_TITLE,
      tone: toneOf(criteria),
      lines: criteria.map((one) => describeCriterion(one, statusLabel(one))),
    },
    section('Differences in behaviour', 'bad', differenceLines),
    section('New errors', 'bad', errorLines(review.newErrors)),
    section(
      SUSPICIONS_TITLE,
      toneOf(suspicions),
      suspicions.map((one) => describeCriterion(one, SUSPICION_LABELS[one.status])),
    ),
    // Not truncated either: a person has to be able to check each excuse.
    { title: INTENDED_TITLE, tone: 'plain', lines: intendedLines },
    section('Failing, with no baseline to compare with', 'warn', errorLines(review.unattributedErrors)),
    section(
      'Not checked',
      'warn',
      notChecked.map(({ why, routes }) => `${shortList(routes)} — ${why}`),
    ),
    section('Since the last review', 'plain', [
      ...(sinceLastReview?.stillOpen ?? []).map((text) => `Still open: ${text}`),
      ...(sinceLastReview?.fixed ?? []).map((text) => `Fixed: ${text}`),
    ]),
    section('Notes', 'warn', review.notes),
    section(OPINION_TITLE, 'plain', opinion ? describeOpinion(opinion) : []),
    section('Failing in the baseline too', 'plain', errorLines(review.oldErrors)),
    ...taken(OF_SWEEP.first),
    section('About this review', 'plain', [
      describeChange(review),
      ...describeSweep(review, summary),
      describeCost(summary),
    ]),
    ...taken(OF_SWEEP.last),
  ];
}

function describeCriterion(criterion: Criterion, status: string): string {
  const label = status.replace(/./, (first) => first.toUpperCase());
  return oneLine([`${label}: ${criterion.title} — ${evidenceOf(criterion)}`, ...criterion.remarks].join(' '));
}

function describeOpinion({ screens, note }: Opinion): string[] {
  const remarks = screens.flatMap((screen) => screen.remarks.map((remark) => `${screenLabel(screen)} — ${remark}`));
  const none =
    remarks.length === 0 && screens.length > 0 ? [`No remarks on ${shortList(screens.map(screenLabel), 6)}.`] : [];
  return [...remarks, ...none, ...(note ? [note] : [])];
}

function describeSweep({ touched }: Review, summary: Summary): string[] {
  const results = allSubjects(summary).filter(({ kind, status }) => kind !== 'criterion' && status !== 'pending');
  const passed = results.filter(({ status }) => status === 'passed').length;
  const swept = countSubjects(
    kindsOfNames(
      results.map(({ name }) => name),
      summary,
    ),
  );
  const first = touched.length > 0 ? ` The diff seems to touch ${shortList(touched, 5)}.` : '';
  return results.length > 0 ? [`Swept ${swept}, of which ${passed} passed.${first}`] : [];
}

function describeCost({ durationMs, usage }: Summary): string {
  return `The review took ${duration(durationMs)}${usage.turns > 0 ? `, and claude cost ${dollars(usage.costUsd)}` : ''}.`;
}
