import type { Versions } from '../compare/version.ts';
import { traitsOf } from '../config/driver-traits.ts';
import type { Config } from '../config/resolve.ts';
import type { EventOf } from '../results/events.ts';
import { dueJobs } from '../results/sweep.ts';
import type { RunEnd } from '../run/run-control.ts';
import type { EventRecorder } from '../sweep/event-recorder.ts';
import { sweepJobs } from '../sweep/sweep-jobs.ts';
import { TestedApp } from '../sweep/tested-app.ts';
import { compareWithBase } from './base/compare-with-base.ts';
import { appOf, sweepBase } from './base/sweep-base.ts';
import { isConfined } from './fork.ts';
import type { ReviewContext } from './open-review.ts';

/** Gets claude's opinion of the changed pages. Called once every job has its result, while the app is still up. */
export type GiveOpinion = (app: TestedApp) => Promise<Pick<EventOf<'run-ended'>, 'opinion' | 'usage'>>;

/** Whether routes can be swept on a copy of the app. The claude driver's extension and login are in the user's Chrome. */
export function canSweepCopies(config: Config): boolean {
  return traitsOf(config).hasOwnBrowser;
}

/** Runs what is left of a review: the comparison, the sweep of the change, and then the sweep of the base. */
export async function reviewJobs(
  context: ReviewContext,
  recorder: EventRecorder,
  { versions, giveOpinion }: { versions?: Versions; giveOpinion: GiveOpinion },
): Promise<RunEnd> {
  const { run, config, policy } = context;
  const { sweep, record } = recorder;
  // The comparison comes first, while no flow has changed the data of one version alone.
  if (versions && sweep.results.size === 0) {
    const compared = await compareWithBase(context, versions, recorder);
    if (compared.ending !== 'finished') return compared;
  }

  const choices = { policies: { criteria: policy } };
  const head = canSweepCopies(config) ? versions?.head : undefined;
  const note = (text: string): void => void record({ type: 'note', level: 'info', text });
  await using app = head
    ? appOf(context, head, choices)
    : TestedApp.ofUser(run, choices, note, { runsCommands: !isConfined(context) });
  await head?.reset?.();
  const { end } = await sweepJobs(run, dueJobs(sweep), app, { recorder });
  if (end.ending !== 'finished') return end;

  const last = versions ? await sweepBase(context, versions.base, recorder, { isBaseline: head !== undefined }) : end;
  return last.ending === 'finished' ? { ...last, ...(await giveOpinion(app)) } : last;
}
