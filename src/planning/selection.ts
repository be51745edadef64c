import { flowNameOf } from '../config/flow-files.ts';
import { describeUnknownSection } from '../config/problems.ts';
import type { Config } from '../config/resolve.ts';
import { parseRoute } from '../config/routes.ts';
import { createRedactor } from '../config/secrets.ts';
import { idsOf } from '../results/finding-id.ts';
import { withSharedKeys } from '../results/firefox.ts';
import type { Job, JobResult } from '../results/job.ts';
import { messageOf, SetupError } from '../system/errors.ts';
import { MASK } from '../system/redactor.ts';

/** The filter flags. A job must match every given flag, and one value of each. `route` and `flow` count as one. */
export interface Narrowing {
  failed?: boolean;
  grep?: string[];
  route?: string[];
  flow?: string[];
  section?: string[];
  finding?: string;
}

/** The filter flags as one string, such as `--failed --section admin`. Undefined if there are none. */
export function describeNarrowing({
  failed,
  grep = [],
  route = [],
  flow = [],
  section = [],
  finding,
}: Narrowing): string | undefined {
  const lists = Object.entries({ grep, route, flow, section, finding: finding ? [finding] : [] });
  const flags = lists.flatMap(([flag, values]) => values.map((value) => `--${flag} ${value}`));
  return [...(failed ? ['--failed'] : []), ...flags].join(' ') || undefined;
}

export function selectJobs(jobs: Job[], narrowing: Narrowing, config: Config, results?: Map<string, JobResult>): Job[] {
  const { failed, section, finding } = narrowing;
  const patterns = narrowing.grep?.map(parsePattern);
  const { redact } = createRedactor(config);
  // A route that contains a secret can be typed in full, as in the config, or masked, as in the report.
  const asName = (typed: string): string =>
    typed.includes(MASK) ? typed : redact(parseRoute(config.appUrl, typed, '--route'));
  const { route, flow } = narrowing;
  const names = route || flow ? [...(route ?? []).map(asName), ...(flow ?? []).map(flowNameOf)] : undefined;
  const sections = [...new Set([...Object.keys(config.routes), ...jobs.flatMap(({ section }) => section || [])])];
  const unknown = section?.find((name) => !sections.includes(name));
  if (unknown !== undefined) throw new SetupError(describeUnknownSection(unknown, sections));

  const jobsOfRoute = Map.groupBy(jobs, ({ subject }) => subject.name);
  const selected = jobs.filter((job) => {
    const result = withSharedKeys(job, jobsOfRoute.get(job.subject.name) ?? [], ({ id }) => results?.get(id));
    if (failed && (result?.status ?? 'passed') === 'passed') return false;
    if (finding && !result?.failures?.some((failure) => idsOf(failure).includes(finding))) return false;
    if (patterns && !patterns.some((matches) => matches(job.subject.name))) return false;
    return (names?.includes(job.subject.name) ?? true) && (section?.includes(job.section) ?? true);
  });
  if (selected.length > 0) return selected;
  const hint =
    (failed || finding) && !results?.size ? 'There are no results yet: run a sweep first.' : 'Nothing was changed.';
  throw new SetupError(redact(`${describeNarrowing(narrowing)} selects no ${flow ? 'flow' : 'route'}. ${hint}`));
}

/** The jobs that the filters could select, ignoring results. Empty for a bad filter, which `selectJobs` reports. */
export function jobsInScope(jobs: Job[], { grep, route, flow, section }: Narrowing, config: Config): Job[] {
  try {
    return selectJobs(jobs, { grep, route, flow, section }, config);
  } catch (error) {
    if (error instanceof SetupError) return [];
    throw error;
  }
}

// `--grep` also matches as plain text, since a pasted route such as /search?q=a does not match itself as a regexp.
function parsePattern(typed: string): (route: string) => boolean {
  try {
    const pattern = new RegExp(typed);
    return (route) => pattern.test(route) || route.includes(typed);
  } catch (error) {
    throw new SetupError(`--grep ${typed}: ${messageOf(error)}. For one exact route, use --route.`);
  }
}
