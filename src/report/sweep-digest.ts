import { allSubjects, bySubject } from '../results/by-subject.ts';
import { isError } from '../results/failure.ts';
import {
  describeCounts,
  describePartial,
  describeUsage,
  nounsFor,
  scopeOfSummary,
  targetName,
} from '../results/labels.ts';
import type { EarlierFinding, Finding, IncidentRecord, Summary } from '../results/summary-types.ts';
import { clockTime, cut, day, duration, shortList } from '../system/text.ts';
import { compareSections } from './compare-digest.ts';
import type { Digest, DigestLine, DigestSection } from './digest.ts';
import { describeFinding, section } from './digest.ts';
import { headlineOf } from './headline.ts';
import { reviewSections } from './review-digest.ts';

export function digestOf(summary: Summary): Digest {
  const sections = sectionsOf(summary);
  const shown = summary.review
    ? reviewSections(summary.review, summary, sections)
    : summary.base
      ? compareSections(summary, sections)
      : sections;
  return { ...headlineOf(summary), sections: shown.filter(({ lines }) => lines.length > 0) };
}

function sectionsOf(summary: Summary): DigestSection[] {
  const { findings, changes, matrix, timing, usage, partial } = summary;
  const cost = describeUsage(usage);
  const errors = findings.filter(isError);
  const isIntended = ({ id }: Finding): boolean =>
    summary.review?.intendedDifferences.some((one) => one.id === id) ?? false;
  const openRoutes = ({ routes, knownOn }: Finding): string[] =>
    routes.filter((route) => !knownOn?.routes.includes(route));
  const newRoutes = (finding: Finding): string[] =>
    openRoutes(finding).filter((route) => finding.newOn.includes(route));
  const oldRoutes = (finding: Finding): string[] =>
    openRoutes(finding).filter((route) => !finding.newOn.includes(route));
  const since = ({ since }: EarlierFinding): string => (since ? `since ${day(since)}` : '');
  const skipped = allSubjects(summary).filter(({ status }) => status === 'skipped');
  const byCause = Map.groupBy(skipped, ({ worst }) => `${worst?.reason}: ${worst?.errors[0] ?? ''}`);
  const whyFlaky = (name: string): string => {
    const { flaky, firstError } = bySubject(summary).get(name)?.worst ?? {};
    if (!flaky) return 'it passes in some sweeps and fails in others';
    return firstError ?? 'it failed, and then passed in a second replay';
  };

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
        .filter((finding) => !isError(finding) && !isIntended(finding))
        .flatMap((finding) => describeFinding(finding, openRoutes(finding), finding.isNew ? '' : since(finding))),
    ),
    section('Not checked', 'warn', [
      ...[...byCause].map(([cause, group]) => `${shortList(group.map(({ name }) => name))} — ${cut(cause, 240)}`),
      ...summary.pending.map(({ why, routes }) => `${shortList(routes)} — pending: ${why}`),
      ...summary.uncheckedFindings.flatMap((finding) =>
        describeFinding(finding, finding.routes, `open ${since(finding)}`.trim()),
      ),
    ]),
    section(
      'Fixed',
      'good',
      summary.fixedFindings.flatMap((finding) => describeFinding(finding, finding.routes)),
    ),
    section(
      'Flaky',
      'warn',
      changes.flaky.map((route) => `${route} — ${whyFlaky(route)}`),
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
      ...(matrix?.cells ?? []).map((cell) => `${targetName(cell)}: ${describeCounts(cell)}`),
      ...(matrix?.differing.length
        ? [`Results differ between browsers or devices on ${shortList(matrix.differing)}`]
        : []),
    ]),
    section('Incidents', 'plain', summary.incidents.map(describeIncident)),
    section('Time and cost', 'plain', [...(timing ? [describeTiming(summary, timing)] : []), ...(cost ? [cost] : [])]),
  ];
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
  return `${duration(summary.durationMs)}; per ${one}: ${figures.map(([name, ms]) => `${name} ${duration(ms)}`).join(', ')} (${slowest[0]?.route})`;
}
