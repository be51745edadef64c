import type { Repository } from '../agent/repository.ts';
import type { Config } from '../config/resolve.ts';
import type { CriteriaPolicy } from '../flows/policy.ts';
import type { Run } from '../run/run.ts';
import type { StateFolder } from '../state/folder.ts';
import type { Redact } from '../system/redactor.ts';
import type { Change } from './change.ts';

/** All that the parts of one review work with. */
export interface ReviewContext {
  run: Run;
  config: Config;
  criteriaPolicy: CriteriaPolicy;
  state: StateFolder;
  change: Change;
  /** Hashes of the change's diff and of its ticket. */
  hashes: { code: string; ticket: string };
  repository: Repository;
  redact: Redact;
}
