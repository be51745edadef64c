import { placeName } from './statistics.ts';
import type { Finding, IncidentRecord, Summary } from './summary-types.ts';
import { clockTime, cut, day, duration, oneLine, plural, some } from './wording.ts';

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
  lines: string[];
}

const MOST_LINES = 10;

export function digestOf(summary: Summary): Digest {
  const { findings, changes, results, matrix, timing, usage } = summary;
  const open = findings.filter(({ known }) => !known);
  const describe = (finding: Finding): string => describeFinding(finding, summary);
  const skipped = Object.entries(results).filter(([, { status }]) => status === 'skipped');
  const byCause = Map.groupBy(skipped, ([, { reason, errors }]) => `${reason}: ${errors?.[0] ?? ''}`);

  const sections = [
    section(summary.comparedWith === 'nothing' ? 'Failing' : 'New failures', 'bad', open.filter(isNew).map(describe)),
    section('Still failing', 'bad', open.filter((finding) => !isNew(finding)).map(describe)),
    section('Not checked', 'warn', [
      ...[...byCause].map(([cause, entries]) => `${some(entries.map(([route]) => route))} — ${cut(cause, 240)}`),
      ...summary.pending.map(({ why, routes }) => `${some(routes)} — pending: ${why}`),
    ]),
    section('Fixed', 'good', changes.fixed),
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
    section('Known', 'plain', findings.filter(({ known }) => known).map(describe)),
    section('Browsers and devices', 'plain', [
      ...(matrix?.cells ?? []).map(
        (cell) => `${placeName(cell)}: ${cell.passed} passed, ${cell.failed} failed, ${cell.skipped} skipped`,
      ),
      ...(matrix?.differing.length ? [`The verdict differs on ${some(matrix.differing)}`] : []),
    ]),
    section('Incidents', 'plain', summary.incidents.map(describeIncident)),
    section('Time and cost', 'plain', [
      ...(timing ? [describeTiming(summary.durationMs, timing)] : []),
      ...(usage.turns > 0
        ? [`$${usage.costUsd.toFixed(2)}, ${plural(usage.inputTokens + usage.outputTokens, 'token')}`]
        : []),
    ]),
  ];
  return { ...headlineOf(summary), sections: sections.filter(({ lines }) => lines.length > 0) };
}

export function headlineOf(summary: Summary): Pick<Digest, 'headline' | 'tone'> {
  const { routesPassed, routesFailed, routesSkipped, routesPending, totalRoutes, changes, comparedWith } = summary;
  const fixed = changes.fixed.length > 0 ? `, ${changes.fixed.length} fixed` : '';
  if (totalRoutes === 0) return { headline: 'No routes to sweep', tone: 'plain' };
  // Only a merge that lacks a shard halts with nothing pending.
  if (routesPassed === totalRoutes && summary.state === 'halted')
    return { headline: `Incomplete: ${routesPassed} passed`, tone: 'warn' };
  if (routesPassed === totalRoutes) {
    return {
      headline: `${totalRoutes === 1 ? 'The route' : `All ${plural(totalRoutes, 'route')}`} passed${fixed}`,
      tone: 'good',
    };
  }

  const known = Object.values(summary.results).filter((result) => result.known).length;
  const remarks = [comparedWith !== 'nothing' && `${changes.newlyFailing.length} new`, known > 0 && `${known} known`];
  const aside = remarks.some(Boolean) ? ` (${remarks.filter(Boolean).join(', ')})` : '';
  const parts = [
    routesFailed > 0 && `${routesFailed} failed${aside}`,
    routesSkipped > 0 && `${routesSkipped} skipped`,
    routesPending > 0 && `${routesPending} pending`,
    `${routesPassed} of ${totalRoutes} passed${fixed}`,
  ];
  return { headline: parts.filter(Boolean).join(', '), tone: routesFailed > known ? 'bad' : 'warn' };
}

function section(title: string, tone: Tone, all: string[]): DigestSection {
  const more = all.length > MOST_LINES ? [`and ${all.length - MOST_LINES} more, in the report`] : [];
  return { title, tone, lines: [...all.slice(0, MOST_LINES).map((line) => cut(oneLine(line), 600)), ...more] };
}

function isNew({ isNew }: Finding): boolean {
  return isNew;
}

function describeFinding({ id, message, routes, roles, known, isNew }: Finding, { results }: Summary): string {
  const since = isNew ? undefined : routes.flatMap((route) => results[route]?.failingSince ?? []).sort()[0];
  const remark = known
    ? `, ${known.reason}${known.until ? `, until ${known.until}` : ''}`
    : since
      ? `, since ${day(since)}`
      : '';
  const who = roles ? `, as ${some(roles)}` : '';
  return `${some(routes)}${who} — ${cut(oneLine(message), 240)} [${id}${remark}]`;
}

function describeIncident({ startedAt, detail, durationMs, resolution }: IncidentRecord): string {
  const end = resolution ? ` ${resolution} (${duration(durationMs ?? 0)})` : '';
  return `${clockTime(Date.parse(startedAt))} ${cut(detail, 200)}${end}`;
}

function describeTiming(
  total: number,
  { minMs, medianMs, meanMs, p95Ms, maxMs, slowest }: NonNullable<Summary['timing']>,
): string {
  const figures = Object.entries({ min: minMs, median: medianMs, mean: meanMs, p95: p95Ms, max: maxMs });
  return `${duration(total)}; a route: ${figures.map(([name, ms]) => `${name} ${duration(ms)}`).join(', ')} (${slowest[0]?.route})`;
}
