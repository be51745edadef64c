import type { PageLog } from '../browser/page/page-log.ts';
import type { Tab } from '../browser/page/tab.ts';
import type { Config } from '../config/resolve.ts';
import type { Route } from '../config/schema.ts';
import type { Failure } from '../results/failure.ts';

/** An open page that has settled. */
export interface CheckContext {
  config: Config;
  route: Route;
  tab: Tab;
  log: PageLog;
  httpStatus: number;
  signal: AbortSignal;
}

/** What a check reports. Its texts are raw: they are redacted, tidied and cut afterwards. */
export type Found = Omit<Failure, 'check'>;

/** To add a check, add its key to `pageChecks` in the schema, and export `check` from a file of that name here. */
export interface PageCheck {
  /** It looks at the document, and so cannot run once that has been replaced. */
  needsDocument?: boolean;
  /** What it finds follows from any other check's failure, and is reported only where there is none. */
  isSymptom?: boolean;
  /** Its failure means that the page's real content was never there to check. */
  hidesOtherFaults?: boolean;
  run(context: CheckContext): Found[] | Promise<Found[]>;
}
