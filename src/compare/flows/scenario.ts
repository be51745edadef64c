import type { Flow, Recording } from '../../flows/files/flow.ts';
import type { ReplayOptions } from '../../flows/replay/replay.ts';
import type { Job } from '../../results/job.ts';

/** Steps that write for real, played on each version from the seed: a flow, or a press of one control. */
export interface Scenario {
  /** The job whose result it counts towards. */
  job: Job;
  flow: Flow & { recording: Recording };
  /** The value of `{unique}` on both versions. */
  unique: string;
  /** Says when a difference shows: `at step 3 of the flow pay` or, with no index, `after the flow pay`. */
  phraseAt(index?: number): string;
  /** What a person does to get as far as the step at `index`. */
  wordsUpTo(index: number): string[];
  /** How many of the config's routes are opened afterwards. */
  maxRoutes: number;
  /** Replaces the usual way to play a step. */
  play?: ReplayOptions['play'];
}

/** The scenario with only its first `count` steps. */
export function shortened(scenario: Scenario, count: number): Scenario {
  const { flow } = scenario;
  return {
    ...scenario,
    flow: { ...flow, recording: { ...flow.recording, steps: flow.recording.steps.slice(0, count) } },
  };
}
