import { suggest } from '../config/problems.ts';
import type { Config } from '../config/resolve.ts';
import { parseRoute } from '../config/routes.ts';
import { createRedactor } from '../config/secrets.ts';
import { idsOf } from '../results/finding-id.ts';
import type { Job, JobResult } from '../results/job.ts';
import { messageOf, SetupError } from '../system/errors.ts';

/** A job has to pass each kind of filter that is given, and any one entry of a list. */
export interface Narrowing {
  failed?: boolean;
  grep?: string[];
  route?: string[];
  section?: string[];
  finding?: string;
}

/** The flags that narrow a run, as one text; undefined for a whole sweep. */
export function describeNarrowing({
  failed,
  grep = [],
  route = [],
  section = [],
  finding,
}: Narrowing): string | undefined {
  const lists = Object.entries({ grep, route, section, finding: finding ? [finding] : [] });
  const flags = lists.flatMap(([flag, values]) => values.map((value) => `--${flag} ${value}`));
  return [...(failed ? ['--failed'] : []), ...flags].join(' ') || undefined;
}

export function selectJobs(jobs: Job[], narrowing: Narrowing, config: Config, results?: Map<string, JobResult>): Job[] {
  const { failed, section, finding } = narrowing;
  const patterns = narrowing.grep?.map(parsePattern);
  const { redact } = createRedactor(config);
  // A route with a secret can be given as the config has it, or as the report shows it.
  const asName = (typed: string): string =>
    typed.includes('[secret]') ? typed : redact(parseRoute(config.appUrl, typed, '--route'));
  const routes = narrowing.route?.map(asName);
  const sections = Object.keys(config.routes);
  const unknown = section?.find((name) => !sections.includes(name));
  if (unknown !== undefined) throw new SetupError(`There is no section ${unknown}. ${suggest(unknown, sections)}`);

  const selected = jobs.filter((job) => {
    const result = results?.get(job.id);
    if (failed && (result?.status ?? 'passed') === 'passed') return false;
    if (finding && !result?.failures?.some((failure) => idsOf(failure).includes(finding))) return false;
    if (patterns && !patterns.some((matches) => matches(job.route))) return false;
    return (routes?.includes(job.route) ?? true) && (section?.includes(job.section) ?? true);
  });
  if (selected.length > 0) return selected;
  const hint =
    (failed || finding) && !results?.size ? 'There are no results yet: run a sweep first.' : 'Nothing was changed.';
  throw new SetupError(redact(`${describeNarrowing(narrowing)} selects no route. ${hint}`));
}

// A pasted route such as /search?q=a is a valid pattern that does not match itself.
function parsePattern(typed: string): (route: string) => boolean {
  try {
    const pattern = new RegExp(typed);
    return (route) => pattern.test(route) || route.includes(typed);
  } catch (error) {
    throw new SetupError(`--grep ${typed}: ${messageOf(error)}. For one exact route, use --route.`);
  }
}
