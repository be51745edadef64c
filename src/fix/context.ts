import type { Repository } from '../agent/repository.ts';
import type { Config } from '../config/resolve.ts';
import type { AppCopy } from '../copy/app-copy.ts';
import type { Worktree } from '../git/worktree.ts';
import type { Ending } from '../results/events.ts';
import type { Change } from '../review/change.ts';
import type { Run } from '../run/run.ts';
import type { RunControl } from '../run/run-control.ts';
import type { StateFolder } from '../state/folder.ts';
import type { Children } from '../system/children.ts';
import type { Redactor } from '../system/redactor.ts';
import type { Criteria } from './criteria.ts';
import type { FixRecord } from './fix-record.ts';
import type { Protection } from './proof/protection.ts';

/** All that the parts of one run of `fix` work with. */
export interface FixContext {
  run: Run;
  /** The user's. That of the copy is `app.config`. */
  config: Config;
  /** The folder of the fix. */
  state: StateFolder;
  /** The root of the user's checkout. */
  root: string;
  record: FixRecord;
  worktree: Worktree;
  /** What claude may see of the worktree. */
  repository: Repository;
  protection: Protection;
  app: AppCopy;
  criteria: Criteria;
  /** The text of the issue, if the fix is for one. */
  ticket?: Change['ticket'];
  control: RunControl;
  children: Children;
  redactor: Redactor;
  /** Aborts on an interrupt. */
  signal: AbortSignal;
}

/** Ends the run, for a cause that says nothing about the item at hand. */
export class Halt extends Error {
  constructor(
    readonly detail: string | undefined,
    readonly ending: Ending = 'halted',
  ) {
    super(detail);
  }
}
