import type { Repository } from '../agent/repository.ts';
import type { BrowserPools } from '../browser/browser-pools.ts';
import type { Config } from '../config/resolve.ts';
import type { AppCopy } from '../copy/app-copy.ts';
import type { Criteria } from '../criteria/fix-criteria.ts';
import type { TicketPart } from '../criteria/ticket.ts';
import type { Ending } from '../results/events.ts';
import type { Run } from '../run/run.ts';
import type { FixRecord } from './fix-record.ts';
import type { Protection } from './proof/protection.ts';

/** What the parts of one run of `fix` share. */
export interface FixContext {
  run: Run;
  /** The user's config. The copy's is `app.config`. */
  config: Config;
  /** The root of the user's checkout. */
  root: string;
  record: FixRecord;
  app: AppCopy;
  /** The browsers for all sweeps of the copy. */
  browserPools: BrowserPools;
  /** The files of the copy that claude may read. */
  repository: Repository;
  protection: Protection;
  criteria: Criteria;
  /** The text of the issue, if the fix is for one. */
  ticket?: TicketPart[];
}

/** Ends the run for a reason that is no fault of the current item or patch, such as an outage. */
export class Halt extends Error {
  constructor(
    readonly detail: string | undefined,
    readonly ending: Ending = 'halted',
  ) {
    super(detail);
  }
}
