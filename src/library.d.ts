// The types of index.ts for a user's compiler. Compiling the source itself would need Bun's types and this project's
// compiler flags.
import type { CompareOptions, FailureKind, Summary, SweepConfig, SweepOptions } from './types.ts';

export type * from './types.ts';

/** Gives a config its type, for completion and checks in an editor. */
export function defineConfig(config: SweepConfig): SweepConfig;

/** Starts or resumes a sweep, and resolves with its summary however it ends. Rejects only if it cannot start. */
export function runSweep(config: SweepConfig, options?: SweepOptions): Promise<Summary>;

/** Starts or resumes a comparison of two versions. Rejects if they cannot be started, or hold different data. */
export function runCompare(config: SweepConfig, options?: CompareOptions): Promise<Summary>;

/** The kind of a failed check, judged from its message. What fits no other kind is an `assertion`. */
export function classifyFailure(failure: string | Error): FailureKind;
