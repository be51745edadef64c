// The report's page uses these too, so they import no library.

import { plural } from '../system/text.ts';
import { allSubjects, subjectsNamed } from './by-subject.ts';
import type { Status, Target, Usage } from './job.ts';
import { hasSteps, type Subject } from './subject.ts';
import type { Summary } from './summary-types.ts';

/** Such as `edge, iPhone 15`. Empty for the default target. */
export function targetName({ browser, device }: Target): string {
  return [browser, device].filter(Boolean).join(', ');
}

/** Begins the name of a criterion's jobs, so that it cannot be that of one of the team's flows. */
export const CRITERION = 'criterion ';

/** Such as `1 criterion` or `2 criteria`. */
export function countCriteria(count: number): string {
  return `${count} ${count === 1 ? 'criterion' : 'criteria'}`;
}

/** How many routes and how many flows there are. */
export interface Subjects {
  routes: number;
  flows: number;
}

/** A number of jobs, and how many routes and flows they test. */
export interface Scope extends Subjects {
  total: number;
}

export function scopeOf(jobs: { subject: Subject }[]): Scope {
  const subjects = new Map(jobs.map(({ subject }) => [subject.name, subject]));
  return { total: jobs.length, ...countKinds([...subjects.values()]) };
}

export function scopeOfSummary(summary: Summary): Scope {
  return { total: summary.jobs.total, ...countKinds(allSubjects(summary)) };
}

/** How many of these names are routes of the summary, and how many are flows. */
export function kindsOfNames(names: string[], summary: Summary): Subjects {
  return countKinds(subjectsNamed(names, summary));
}

function countKinds(subjects: Subject[]): Subjects {
  const flows = subjects.filter(hasSteps).length;
  return { routes: subjects.length - flows, flows };
}

/** Reports count jobs. If each route and flow has just one job, they say "routes" and "flows" instead. */
export function hasOneJobEach({ total, routes, flows }: Scope): boolean {
  return total === routes + flows;
}

/** Such as `12 routes and 3 flows`, or `30 jobs` where some have several. */
export function countScope(scope: Scope): string {
  return hasOneJobEach(scope) ? countSubjects(scope) : plural(scope.total, 'job');
}

/** Such as `12 routes`, `1 flow` or `12 routes and 3 flows`. */
export function countSubjects({ routes, flows }: Subjects): string {
  if (flows === 0) return plural(routes, 'route');
  return routes === 0 ? plural(flows, 'flow') : `${plural(routes, 'route')} and ${plural(flows, 'flow')}`;
}

/** The nouns for these subjects: in the plural, as a heading, and in the singular. */
export function nounsFor({ routes, flows }: Subjects): { all: string; title: string; one: string } {
  if (flows === 0) return { all: 'routes', title: 'Routes', one: 'route' };
  if (routes === 0) return { all: 'flows', title: 'Flows', one: 'flow' };
  return { all: 'routes and flows', title: 'Routes and flows', one: 'route or flow' };
}

export function describePartial(summary: Summary): string {
  const { partial } = summary;
  const all = countScope(scopeOfSummary(summary));
  return `This was a partial run (${partial?.filter}), of ${partial?.jobs} out of ${all}. Everything else keeps its earlier result.`;
}

export function describeCounts({ passed, failed, skipped }: Record<Status, number>): string {
  return `${passed} passed, ${failed} failed, ${skipped} skipped`;
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(2)}`;
}

/** Such as `$0.41, 52,000 tokens`. Undefined if claude was not asked. */
export function describeUsage({ turns, costUsd, inputTokens, outputTokens }: Usage): string | undefined {
  return turns > 0 ? `${dollars(costUsd)}, ${plural(inputTokens + outputTokens, 'token')}` : undefined;
}
