import { isError } from '../results/failure.ts';
import { countScope, describePartial, hasOneJobEach, nounsFor, scopeOfSummary, targetName } from '../results/labels.ts';
import { allResults } from '../results/lookup.ts';
import type { EarlierFinding, Finding, IncidentRecord, Summary } from '../results/summary-types.ts';
import { clockTime, cut, day, duration, plural, some } from '../system/text.ts';
import { describeFinding, section } from './digest-lines.ts';
import { reviewHeadline, reviewSections } from './review-digest.ts';

export type Tone = 'bad' | 'warn' | 'good' | 'plain';

/** What a person needs to look at, most urgent first. The terminal, the mail and the Markdown all show this. */
export interface Digest {
  headline: string;
  tone: Tone;
  sections: DigestSection[];
}

export interface DigestSection {
  title: string;
  tone: Tone;
  lines: DigestLine[];
}

/** A finding that can be approved comes with the command for that. */
export type DigestLine = string | { text: string; approve: string };

export const APPROVE_LABEL = 'To approve it:';

export function digestOf(summary: Summary): Digest {
  const sections = sectionsOf(summary);
  const shown = summary.review ? reviewSections(summary.review, summary, sections) : sections;
  return { ...headlineOf(summary), sections: shown.filter(({ lines }) => lines.length > 0) };
}

function sectionsOf(summary: Summary): DigestSection[] {
  const { findings, changes, matrix, timing, usage, partial } = summary;
  const results = allResults(summary);
  const errors = findings.filter(isError);
  const openRoutes = ({ routes, knownOn }: Finding): string[] =>
    routes.filter((route) => !knownOn?.routes.includes(route));
  const newRoutes = (finding: Finding): string[] =>
    openRoutes(finding).filter((route) => finding.newOn.includes(route));
  const oldRoutes = (finding: Finding): string[] =>
    openRoutes(finding).filter((route) => !finding.newOn.includes(route));
  const since = ({ since }: EarlierFinding): string => (since ? `since ${day(since)}` : '');
  const skipped = Object.entries(results).filter(([, { status }]) => status === 'skipped');
  const byCause = Map.groupBy(skipped, ([, { reason, errors }]) => `${reason}: ${errors?.[0] ?? ''}`);

  return [
    section('Partial run', 'plain', partial ? [describePartial(summary)] : []),
    section(
      summary.comparedWith === 'nothing' ? 'Failing' : 'New failures',
      'bad',
      errors.flatMap((finding) => describeFinding(finding, newRoutes(finding))),
    ),
    section(
      'Still failing',
      'bad',
      errors.flatMap((finding) => describeFinding(finding, oldRoutes(finding), since(finding))),
    ),
    section(
      'Warnings',
      'warn',
      findings
        .filter((finding) => !isError(finding))
        .flatMap((finding) => describeFinding(finding, openRoutes(finding), finding.isNew ? '' : since(finding))),
    ),
    section('Not checked', 'warn', [
      ...[...byCause].map(([cause, entries]) => `${some(entries.map(([route]) => route))} — ${cut(cause, 240)}`),
      ...summary.pending.map(({ why, routes }) => `${some(routes)} — pending: ${why}`),
      ...summary.uncheckedFindings.flatMap((finding) =>
        describeFinding(finding, finding.routes, `open ${since(finding)}`.trim()),
      ),
    ]),
    section('Fixed', 'good', [
      ...summary.fixedFindings.flatMap((finding) => describeFinding(finding, finding.routes)),
      // An earlier result may not say why it failed.
      ...(summary.fixedFindings.length === 0 ? changes.fixed : []),
    ]),
    section(
      'Flaky',
      'warn',
      changes.flaky.map((route) => `${route} — ${results[route]?.firstError ?? 'it flips from sweep to sweep'}`),
    ),
    section(
      'Much slower',
      'warn',
      changes.slower.map(
        ({ route, durationMs, usualMs }) => `${route} — ${duration(durationMs)}, usually ${duration(usualMs)}`,
      ),
    ),
    section('Known', 'plain', findings.flatMap(describeKnown)),
    section('Browsers and devices', 'plain', [
      ...(matrix?.cells ?? []).map(
        (cell) => `${targetName(cell)}: ${cell.passed} passed, ${cell.failed} failed, ${cell.skipped} skipped`,
      ),
      ...(matrix?.differing.length ? [`The verdict differs on ${some(matrix.differing)}`] : []),
    ]),
    section('Incidents', 'plain', summary.incidents.map(describeIncident)),
    section('Time and cost', 'plain', [
      ...(timing ? [describeTiming(summary, timing)] : []),
      ...(usage.turns > 0
        ? [`$${usage.costUsd.toFixed(2)}, ${plural(usage.inputTokens + usage.outputTokens, 'token')}`]
        : []),
    ]),
  ];
}

export function headlineOf(summary: Summary): Pick<Digest, 'headline' | 'tone'> {
  if (summary.review) return reviewHeadline(summary.review, summary);
  const { total, passed, failed, skipped, pending, newlyFailing, known } = summary.jobs;
  const warnings = summary.findings.filter((finding) => !isError(finding) && !finding.known).length;
  const fixed = summary.fixedFindings.length || summary.changes.fixed.length;
  const ending = `${fixed > 0 ? `, ${fixed} fixed` : ''}${warnings > 0 ? `, ${plural(warnings, 'warning')}` : ''}`;
  if (total === 0) return { headline: 'No routes to sweep', tone: 'plain' };
  // Only a merge that lacks a shard halts with nothing pending.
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

/** Such as `The flow` or `All 12 routes and 3 flows`. */
function allOf(summary: Summary): string {
  const scope = scopeOfSummary(summary);
  if (scope.total === 1) return `The ${nounsFor(scope).one}`;
  // "All 1 route and 3 flows" would read badly.
  return scope.routes === 1 && hasOneJobEach(scope) ? countScope(scope) : `All ${countScope(scope)}`;
}

/** Such as `9 of 12`, `20 of 24 jobs` or `9 of 12 routes and 2 of 3 flows`. */
function passedShare(summary: Summary): string {
  const { jobs, totalRoutes, routesPassed, totalFlows, flowsPassed } = summary;
  if (!hasOneJobEach(scopeOfSummary(summary))) return `${jobs.passed} of ${jobs.total} jobs`;
  if (totalFlows === 0) return `${jobs.passed} of ${jobs.total}`;
  const flows = `${flowsPassed} of ${plural(totalFlows, 'flow')}`;
  return totalRoutes === 0 ? flows : `${routesPassed} of ${plural(totalRoutes, 'route')} and ${flows}`;
}

function describeKnown(finding: Finding): DigestLine[] {
  const { reason, until, routes = [] } = finding.knownOn ?? {};
  return describeFinding(finding, routes, `${reason}${until ? `, until ${until}` : ''}`);
}

function describeIncident({ startedAt, detail, durationMs, resolution }: IncidentRecord): string {
  const end = resolution ? ` ${resolution} (${duration(durationMs ?? 0)})` : '';
  return `${clockTime(Date.parse(startedAt))} ${cut(detail, 200)}${end}`;
}

function describeTiming(
  summary: Summary,
  { minMs, medianMs, meanMs, p95Ms, maxMs, slowest }: NonNullable<Summary['timing']>,
): string {
  const figures = Object.entries({ min: minMs, median: medianMs, mean: meanMs, p95: p95Ms, max: maxMs });
  const { one } = nounsFor(scopeOfSummary(summary));
  return `${duration(summary.durationMs)}; a ${one}: ${figures.map(([name, ms]) => `${name} ${duration(ms)}`).join(', ')} (${slowest[0]?.route})`;
}
