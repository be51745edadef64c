import { subjectCounts } from '../results/by-subject.ts';
import { isError } from '../results/failure.ts';
import { countScope, hasOneJobEach, nounsFor, scopeOfSummary } from '../results/labels.ts';
import type { Summary } from '../results/summary-types.ts';
import { plural } from '../system/text.ts';
import { compareHeadline } from './compare-digest.ts';
import type { Digest } from './digest.ts';
import { reviewHeadline } from './review-digest.ts';

/** The one-line result of a sweep, a comparison or a review, such as `All 12 routes passed`. */
export function headlineOf(summary: Summary): Pick<Digest, 'headline' | 'tone'> {
  if (summary.review) return reviewHeadline(summary.review, summary);
  if (summary.base) return compareHeadline(summary.base, summary);
  const { total, passed, failed, skipped, pending, newlyFailing, known } = summary.jobs;
  const warnings = summary.findings.filter((finding) => !isError(finding) && !finding.known).length;
  const fixed = summary.fixedFindings.length;
  const ending = `${fixed > 0 ? `, ${fixed} fixed` : ''}${warnings > 0 ? `, ${plural(warnings, 'warning')}` : ''}`;
  if (total === 0) return { headline: 'No routes to sweep', tone: 'plain' };
  // A halted sweep in which every job passed can only be a merge of shards with one shard missing.
  if (passed === total && summary.state === 'halted') return { headline: `Incomplete: ${passed} passed`, tone: 'warn' };
  if (passed === total) return { headline: `${allOf(summary)} passed${ending}`, tone: warnings > 0 ? 'warn' : 'good' };

  const remarks = [summary.comparedWith !== 'nothing' && `${newlyFailing} new`, known > 0 && `${known} known`].filter(
    Boolean,
  );
  const parts = [
    failed > 0 && `${failed} failed${remarks.length > 0 ? ` (${remarks.join(', ')})` : ''}`,
    skipped > 0 && `${skipped} skipped`,
    pending > 0 && `${pending} pending`,
    `${passedShare(summary)} passed${ending}`,
  ];
  return { headline: parts.filter(Boolean).join(', '), tone: failed > known ? 'bad' : 'warn' };
}

/** The subject of the "… passed" headline, such as `The flow` or `All 12 routes and 3 flows`. */
function allOf(summary: Summary): string {
  const scope = scopeOfSummary(summary);
  if (scope.total === 1) return `The ${nounsFor(scope).one}`;
  // "All 1 route and 3 flows" would read badly.
  return scope.routes === 1 && hasOneJobEach(scope) ? countScope(scope) : `All ${countScope(scope)}`;
}

/** Formats how many passed, such as `9 of 12`, `20 of 24 jobs` or `9 of 12 routes and 2 of 3 flows`. */
function passedShare(summary: Summary): string {
  const { jobs } = summary;
  const { totalRoutes, routesPassed, totalFlows, flowsPassed } = subjectCounts(summary);
  if (!hasOneJobEach(scopeOfSummary(summary))) return `${jobs.passed} of ${jobs.total} jobs`;
  if (totalFlows === 0) return `${jobs.passed} of ${jobs.total}`;
  const flows = `${flowsPassed} of ${plural(totalFlows, 'flow')}`;
  return totalRoutes === 0 ? flows : `${routesPassed} of ${plural(totalRoutes, 'route')} and ${flows}`;
}
