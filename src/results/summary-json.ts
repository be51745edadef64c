// Converts between the internal `Summary` and its public form, which is `summary.json` and the result of `runSweep`.
import { allSubjects, failingSince, isKnown, type SubjectResults, subjectCounts } from './by-subject.ts';
import { FORMAT_VERSIONS } from './formats.ts';
import { addUsage } from './job.ts';
import { sum } from './statistics.ts';
import { hasSteps, type Subject, subjectOfStoredName } from './subject.ts';
import type {
  FlowResult,
  JobSummary,
  PendingJob,
  RouteResult,
  RunResult,
  Summary,
  SummaryJson,
} from './summary-types.ts';

type Decided = SubjectResults & { worst: JobSummary };

export function toSummaryJson(summary: Summary): SummaryJson {
  const { results: _results, pendingJobs: _pendingJobs, ...facts } = summary;
  const flaky = new Set(summary.changes.flaky);
  const decided = allSubjects(summary).filter((subject): subject is Decided => subject.worst !== undefined);
  const routes = decided.filter((subject) => !hasSteps(subject));
  const routeJobs = routes.flatMap(({ results }) => results);
  const unfinished = allSubjects(summary).filter(
    ({ results, pendingJobs }) => pendingJobs.length > 0 && results.length + pendingJobs.length > 1,
  );
  return {
    version: FORMAT_VERSIONS.summary,
    ...subjectCounts(summary),
    routesTested: routes.length,
    testsPassed: sum(routeJobs, ({ passCount }) => passCount),
    testsFailed: sum(routeJobs, ({ failCount }) => failCount),
    ...facts,
    unfinished: byName(unfinished, ({ results, pendingJobs }) => ({
      runs: results.map(runResult),
      pending: pendingJobs.map(({ subject: _subject, ...label }) => label),
    })),
    results: byName(routes, (route) => routeResult(route, flaky)),
    flows: byName(decided.filter(hasSteps), (flow) => flowResult(flow, flaky)),
  };
}

/** Converts a stored summary back to a `Summary`, so that an earlier sweep can be shown. */
export function fromSummaryJson(json: SummaryJson): Summary {
  const subjects = [
    ...Object.entries(json.results).map(([name, result]) => ({ subject: { kind: 'route', name } as Subject, result })),
    ...Object.entries(json.flows).map(([name, result]) => ({ subject: { kind: 'flow', name } as Subject, result })),
  ].filter(({ subject }) => !Object.hasOwn(json.unfinished, subject.name));
  const defaults = { errors: [], findings: [], finishedAt: Date.parse(json.updatedAt) };
  const results = subjects.flatMap(({ subject, result }) =>
    (result.runs ?? [result]).map((job): JobSummary => ({ ...defaults, ...job, subject })),
  );
  const pendingJobs: PendingJob[] = [];
  for (const [name, { runs, pending }] of Object.entries(json.unfinished)) {
    const subject = subjectOfStoredName(name);
    results.push(...runs.map((job) => ({ ...job, subject })));
    pendingJobs.push(...pending.map((job) => ({ ...job, subject })));
  }
  // If a route's only job is pending, `summary.json` stores just the route's name.
  for (const name of json.pending.flatMap(({ routes }) => routes))
    if (!Object.hasOwn(json.unfinished, name)) pendingJobs.push({ subject: subjectOfStoredName(name), section: '' });
  return { ...json, results, pendingJobs };
}

function byName<Entry extends SubjectResults, Value>(
  subjects: Entry[],
  toValue: (subject: Entry) => Value,
): Record<string, Value> {
  return Object.fromEntries(subjects.map((subject) => [subject.name, toValue(subject)]));
}

function runResult({ subject: _subject, jobId: _jobId, ...result }: JobSummary): RunResult {
  return result;
}

/** A route's entry in `summary.json`. A single job's fields are inlined, and several jobs are listed under `runs`. */
function routeResult(subject: Decided, flaky: Set<string>): RouteResult {
  const { results, worst } = subject;
  const { status, reason, note, httpStatus, firstError, section, role, attachments } = worst;
  const { browser, device, incomplete, findings } = worst;
  const usages = results.flatMap(({ usage }) => usage ?? []);
  return {
    status,
    passCount: sum(results, ({ passCount }) => passCount),
    failCount: sum(results, ({ failCount }) => failCount),
    reason,
    errors: status === 'passed' ? undefined : [...new Set(results.flatMap(({ errors }) => errors))],
    note,
    httpStatus,
    flaky: flaky.has(subject.name) || undefined,
    firstError,
    section,
    role,
    failingSince: failingSince(subject),
    known: isKnown(subject) || undefined,
    attempts: sum(results, ({ attempts }) => attempts),
    durationMs: Math.max(...results.map(({ durationMs }) => durationMs)),
    usage: usages.length > 0 ? usages.reduce(addUsage) : undefined,
    attachments,
    ...(results.length > 1 ? { runs: results.map(runResult) } : { browser, device, incomplete, findings }),
  };
}

function flowResult(flow: Decided, flaky: Set<string>): FlowResult {
  const { results, worst } = flow;
  return {
    ...routeResult(flow, flaky),
    title: results.find(({ title }) => title)?.title,
    repaired: results.some(({ repaired }) => repaired),
    recorded: results.some(({ recorded }) => recorded) || undefined,
    answerOnly: results.find(({ answerOnly }) => answerOnly)?.answerOnly,
    steps: worst.steps,
  };
}
