// This file is bundled into the HTML report, so it must import no library.

import { plural, shellQuote } from '../system/text.ts';
import { allSubjects, subjectsNamed } from './by-subject.ts';
import type { Base } from './events.ts';
import type { Status, Target, Usage } from './job.ts';
import { hasSteps, type Subject } from './subject.ts';
import type { Summary } from './summary-types.ts';

/** A label for the browser and device, such as `edge, iPhone 15`. Empty if both are the defaults. */
export function targetName({ browser, device }: Target): string {
  return [browser, device].filter(Boolean).join(', ');
}

/** The name prefix of a review criterion's jobs, which keeps them from colliding with the user's flow names. */
export const CRITERION = 'criterion ';

/** Formats a count, such as `1 criterion` or `2 criteria`. */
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

/** Whether each route and flow has exactly one job. Reports then say "routes" and "flows" instead of "jobs". */
export function hasOneJobEach({ total, routes, flows }: Scope): boolean {
  return total === routes + flows;
}

/** Formats a count such as `12 routes and 3 flows`, or `30 jobs` if some routes or flows have several jobs. */
export function countScope(scope: Scope): string {
  return hasOneJobEach(scope) ? countSubjects(scope) : plural(scope.total, 'job');
}

/** Formats a count, such as `12 routes`, `1 flow` or `12 routes and 3 flows`. */
export function countSubjects({ routes, flows }: Subjects): string {
  if (flows === 0) return plural(routes, 'route');
  return routes === 0 ? plural(flows, 'flow') : `${plural(routes, 'route')} and ${plural(flows, 'flow')}`;
}

/** The noun to use for a mix of routes and flows: in the plural, as a heading, and in the singular. */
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

/** Formats claude's usage, such as `$0.41, 52,000 tokens`. Undefined if claude was not used. */
export function describeUsage({ turns, costUsd, inputTokens, outputTokens }: Usage): string | undefined {
  return turns > 0 ? `${dollars(costUsd)}, ${plural(inputTokens + outputTokens, 'token')}` : undefined;
}

/** Formats the base of a comparison, such as `main (1a2b3c4)` or `https://staging.example.com`. */
export function describeBase({ name, commit }: Base): string {
  return commit && !commit.startsWith(name) ? `${name} (${commit.slice(0, 7)})` : (commit?.slice(0, 7) ?? name);
}

/** Names the tested app: its address, or in a comparison of two copies `the checkout`. */
export function describeHead({ appUrl, base }: Pick<Summary, 'appUrl' | 'base'>): string {
  return base?.commit ? 'the checkout' : appUrl;
}

/** The command that compares the same two versions again. */
export function compareCommand({ name, commit }: Base, appUrl: string): string {
  const flags = commit ? `--base ${shellQuote(name)}` : `--base-url ${shellQuote(name)} --url ${shellQuote(appUrl)}`;
  return `claude-runner compare ${flags}`;
}
