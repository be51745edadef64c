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

/** The state and services shared by all steps of one `fix` command. */
export interface FixContext {
  run: Run;
  /** The user's config. The config for the copy of the app is `app.config`. */
  config: Config;
  /** The root of the user's checkout. */
  root: string;
  record: FixRecord;
  app: AppCopy;
  /** The browsers for all sweeps of the copy. */
  browserPools: BrowserPools;
  /** Read access for claude to the files in the copy of the app. */
  repository: Repository;
  protection: Protection;
  criteria: Criteria;
  /** The title and body of the GitHub issue, under `fix --issue`. */
  ticket?: TicketPart[];
}

/** Thrown to end the run for a reason that the current patch did not cause, such as an outage. */
export class Halt extends Error {
  constructor(
    readonly detail: string | undefined,
    readonly ending: Ending = 'halted',
  ) {
    super(detail);
  }
}
