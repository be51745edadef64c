// The first part of a review that runs the base: the comparison, and claude's opinion on which differences are intended.
import type { Causes } from '../../compare/causes.ts';
import { type CompareOptions, compareJobs } from '../../compare/compare-jobs.ts';
import type { Trial } from '../../compare/trial.ts';
import type { Versions } from '../../compare/version.ts';
import type { Job } from '../../results/job.ts';
import { applyEvent, dueJobs, type Sweep, sweepOfJobs } from '../../results/sweep.ts';
import type { Run } from '../../run/run.ts';
import type { RunEnd } from '../../run/run-control.ts';
import { EventRecorder } from '../../sweep/event-recorder.ts';
import { SetupError } from '../../system/errors.ts';
import { cut, oneLine, shortList } from '../../system/text.ts';
import { askIntent } from '../intent/ask-intent.ts';
import { withSightings } from '../intent/sightings.ts';
import type { ReviewContext } from '../open-review.ts';

const NO_WRITES =
  'Only reading was compared with the base. To compare what your flows save too, and what that does to other pages, set resetData.';
const TOO_MUCH = 'claude could not be shown every value of these differences, so each blocks until it is dismissed:';

/** Compares the jobs that the journal has no comparison of. Ends as `finished` if the rest of the review can follow. */
export async function compareWithBase(
  context: ReviewContext,
  versions: Versions,
  recorder: EventRecorder,
): Promise<RunEnd> {
  const { run, change } = context;
  const { sweep } = recorder;
  const all = [...sweep.jobs.values()].filter(({ subject }) => subject.kind !== 'criterion');
  const jobs = all.filter(({ subject }) => subject.kind === 'route' || versions.head.reset);
  const comparison = resumedComparison(sweep, jobs);

  run.begin(`Comparing the change with ${change.facts.base}.`);
  let why = '';
  try {
    const end = await compareJobs(run, dueJobs(comparison), versions, recordedIn(comparison, recorder, run));
    // A role that cannot sign in may be new, and so would stop every later review too. The other checks can still block.
    if (end.ending !== 'finished' && (end.ending !== 'halted' || comparison.parked.size === 0)) return end;
    why = end.detail ?? '';
  } catch (error) {
    if (!(error instanceof SetupError) || run.signal.aborted) throw error;
    why = error.message;
  }

  // If the ticket promises nothing new, none of its sentences can ask for a difference.
  const answer = sweep.review?.promisesNothingNew
    ? undefined
    : await askIntent(context, resumedComparison(sweep, jobs));
  const { intended = [], leftOut = [], usage, problem, isOutage } = answer ?? {};
  if (run.control.signal.aborted) return run.control.end ?? { ending: 'interrupted' };
  // The ticket may ask for these differences, so an outage must not make them block. The next review asks again.
  if (isOutage) return { ending: 'halted', detail: `The differences were not checked against the ticket. ${problem}` };
  const routes = [...new Set(dueJobs(comparison).map(({ subject }) => subject.name))];
  recorder.record({
    type: 'comparison-ended',
    intended,
    pending: routes.length > 0 ? [{ why: `Not compared with the base. ${cut(oneLine(why), 500)}`, routes }] : [],
    notes: [
      ...(problem
        ? [
            `claude has not said which differences the ticket asks for, so each blocks until it is dismissed. ${problem}`,
          ]
        : []),
      ...(leftOut.length > 0 ? [`${TOO_MUCH} ${shortList(leftOut, 10)}.`] : []),
      ...(jobs.length < all.length ? [NO_WRITES] : []),
    ],
    usage,
  });
  run.updateProgress({ activity: undefined });
  return { ending: 'finished' };
}

/** The comparison as a sweep of its own, with the results that the review's journal has so far. */
function resumedComparison({ id, appUrl, appName, driver, compared }: Sweep, jobs: Job[]): Sweep {
  const stamp = { sweep: id, at: Date.now() };
  const comparison = sweepOfJobs({ ...stamp, appUrl, appName, driver }, jobs);
  for (const { id: job, subject } of jobs) {
    const result = compared.get(job);
    if (result)
      applyEvent(comparison, { type: 'job-finished', ...stamp, job, route: subject.name, attempt: '', result });
  }
  return comparison;
}

/** Has the comparison store each result in the review's journal, and report incidents and pauses as the review's own. */
function recordedIn(comparison: Sweep, { record }: EventRecorder, { redactor, lockLost }: Run): CompareOptions {
  const { redact } = redactor;
  const recorder = new EventRecorder(comparison, { redact, lockLost });
  // A job's trials come just before its result. A flow that is skipped has none.
  let latest: { trials: Trial[]; causes: Causes } | undefined;
  recorder.listen((event) => {
    if (/^(incident-started|incident-ended|waiting|paused|continued|note)$/.test(event.type)) record(event);
    if (event.type !== 'job-finished') return;
    const result = latest ? withSightings(event.result, latest.trials, latest.causes, redact) : event.result;
    latest = undefined;
    record({ ...event, type: 'job-compared', result });
  });
  return { recorder, onTrials: (trials, causes) => (latest = { trials, causes }) };
}
