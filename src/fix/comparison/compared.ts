// What a comparison in the copy of the app has shown, without the captured pages.
import { tidyFailure } from '../../checks/run-checks.ts';
import type { Causes } from '../../compare/causes.ts';
import type { Difference } from '../../compare/difference.ts';
import { introOf, type Probe, stepsOf } from '../../compare/probe.ts';
import type { Trial } from '../../compare/trial.ts';
import { idsOf } from '../../results/finding-id.ts';
import type { Redact } from '../../system/redactor.ts';

export interface Compared {
  probes: ComparedProbe[];
  /** The routes and flows that could not be compared. */
  skipped: { route: string; why: string }[];
}

export interface ComparedProbe {
  probe: Probe;
  /** The name of the route or flow that was being compared. A flow's probes also open other jobs' pages. */
  route: string;
  /** The steps, one on each line. They identify the probe in another comparison. */
  steps: string;
  isCompared: boolean;
  /** The confirmed differences. Each `message` is a whole sentence. */
  differences: (Difference & { id: string })[];
  /** The finding ids of what differed at the first look, confirmed or not. */
  suspected: string[];
  /** How the base's page or one of its requests failed. An outage makes both versions fail alike. */
  baseFault?: string;
}

/** One difference, and the probe that showed it. */
export type Sighting = ComparedProbe['differences'][number] & { on: ComparedProbe };

/** The probes of one job's trials. The first trial is that of the job's own page, or of its first step. */
export function comparedProbes(trials: Trial[], causes: Causes, redact: Redact): ComparedProbe[] {
  const route = trials[0]?.probe.job.subject.name ?? '';
  return trials.map((trial) => comparedProbe(route, trial, causes, redact));
}

function comparedProbe(route: string, trial: Trial, causes: Causes, redact: Redact): ComparedProbe {
  const { probe, isCompared, suspects = [] } = trial;
  const named = (difference: Difference): ComparedProbe['differences'][number] => {
    const message = `${introOf(probe)} ${difference.message}`;
    const failure = tidyFailure({ check: 'compare', kind: 'assertion', key: difference.key, message }, redact);
    return { ...difference, message: failure.message, id: idsOf(failure)[0] };
  };
  return {
    ...{ probe, route, isCompared },
    steps: stepsOf(probe).join('\n'),
    differences: causes.differencesIn(trial).map(named),
    suspected: suspects.map((one) => named(one).id),
    baseFault: faultOfBase(trial),
  };
}

/** All differences, or those of one finding. */
export function sightingsIn({ probes }: Compared, id?: string): Sighting[] {
  const all = probes.flatMap((on) => on.differences.map((difference) => ({ ...difference, on })));
  return id === undefined ? all : all.filter((one) => one.id === id);
}

function faultOfBase({ probe, seen }: Trial): string | undefined {
  const capture = seen.base[0]?.capture;
  if (!capture) return undefined;
  if (capture.status >= 500) return `${probe.path.base} answers ${capture.status}.`;
  return capture.faults.find(({ kind }) => kind === 'network')?.message;
}
