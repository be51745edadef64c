import { dirname, join } from 'node:path';
import type { Config } from '../config/resolve.ts';
import type { Flow } from './files/flow.ts';

/**
 * `record` records a flow again even if it has a recording. `check` proves the recording as it is. `replay` only plays
 * what has been recorded, even if that stops at a failing step.
 */
type FlowMode = 'sweep' | 'record' | 'check' | 'replay';

/** Which folder of flows a command runs, and what claude may do with them. */
export interface FlowPolicy {
  dir: string;
  /** The folder for incomplete recordings and unapproved repairs. The default is `flows` in the state folder. */
  storeDir?: string;
  mode: FlowMode;
  /** Whether claude may record and repair. */
  useClaude: boolean;
  /** Set if the flows are the acceptance criteria of a review or a fix, and not the team's own. */
  criteriaOf?: 'review' | 'fix';
  /** A hash of the change under review. claude may repair a criterion once for each hash, and not at all without one. */
  changeHash?: string;
}

export type CriteriaPolicy = FlowPolicy & Required<Pick<FlowPolicy, 'storeDir' | 'criteriaOf'>>;

/** The policy for the flows in `flows.dir`. */
export function teamPolicy(
  { flows }: Config,
  choices: Partial<Pick<FlowPolicy, 'mode' | 'useClaude'>> = {},
): FlowPolicy {
  return { dir: flows.dir, mode: 'sweep', useClaude: flows.useClaude, ...choices };
}

/** The policy for acceptance criteria. It ignores `flows.useClaude`, since a review or a fix always needs claude. */
export function criteriaPolicy(settings: Omit<CriteriaPolicy, 'mode' | 'useClaude'>): CriteriaPolicy {
  return { ...settings, mode: 'sweep', useClaude: true };
}

/** Where a folder of criteria has the flows for the bugs that claude suspects. */
export function suspicionsDir(dir: string): string {
  return join(dir, 'suspicions');
}

export function isSuspicion({ recordingFile }: Flow, { dir, criteriaOf }: FlowPolicy): boolean {
  return criteriaOf !== undefined && dirname(recordingFile) === suspicionsDir(dir);
}

/** Why claude cannot record or repair, if it cannot. */
export function whyNoClaude({ claude }: Config, { useClaude }: Pick<FlowPolicy, 'useClaude'>): string | undefined {
  if (!useClaude) return 'flows.useClaude is off, as it is by default under CI';
  return Bun.which(claude.command) ? undefined : `the command ${claude.command} was not found`;
}
