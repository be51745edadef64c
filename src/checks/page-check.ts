import type { PageLog } from '../browser/page/page-log.ts';
import type { Tab } from '../browser/page/tab.ts';
import type { PageModel } from '../browser/view/page-model.ts';
import type { Visit } from '../browser/visit.ts';
import type { Config } from '../config/resolve.ts';
import type { PageChecks, Route } from '../config/schema.ts';
import type { Failure } from '../results/failure.ts';
import type { Snapshots } from '../state/snapshots.ts';
import type { Redact } from '../system/redactor.ts';
import type { PageReader } from './page-reader.ts';

/** An open page that has settled. */
export interface CheckContext {
  config: Config;
  route: Route;
  /** The config's page checks, with the route's overrides applied. */
  settings: PageChecks;
  visit: Visit;
  /** The visit's tab. */
  tab: Tab;
  reader: PageReader;
  log: PageLog;
  httpStatus: number;
  snapshots: Snapshots;
  memory: CheckMemory;
  extras: Extras;
  redact: Redact;
  signal: AbortSignal;
}

/** What the checks add to the attempt's result, apart from failures. */
export interface Extras {
  /** Sentences for the result's note. */
  remarks: string[];
  /** PNG files, by the name of the attachment. */
  images: Map<string, Uint8Array>;
  /** Each is called if the whole attempt passes. */
  onPass: (() => void)[];
}

/** What the checks remember from route to route during a run, for one role on one target. */
export interface CheckMemory {
  /** By route: the pages that others are compared with, such as one that cannot exist. */
  samples: Map<string, Promise<Sample | undefined>>;
  /** By control: the result of pressing a control of the shared layout. */
  presses: Map<string, Promise<Press>>;
  /** The ids of the parts that some route has been confirmed to have lost. */
  confirmedLosses: Set<string>;
  /** By route: the signatures of the requests that failed in its latest attempt. */
  failedRequests: Map<string, string[]>;
}

export interface Sample {
  status: number;
  model: PageModel;
}

export interface Press {
  /** Undefined if the control could not be pressed or judged. */
  found?: Found[];
  /** Why the control was not fully checked. */
  limit?: string;
  /** The first request that was held back, such as `POST /orders`. */
  blocked?: string;
}

/** What a check reports. Its texts are raw: they are redacted, tidied and cut afterwards. */
export interface Found extends Omit<Failure, 'check'> {
  /** The page's real content is missing, so the checks that need it are skipped. */
  hidesOtherFaults?: boolean;
}

/** To add a check, add its key to `pageChecks` in the schema, and export `check` from a file of that name here. */
export interface PageCheck {
  /** The check reads the document, and so cannot run once the page has navigated away. */
  needsDocument?: boolean;
  /** The check is skipped if another one has found that the page's real content is missing. */
  needsContent?: boolean;
  /** What the check finds may follow from any other error, and so is reported only if there is none. */
  isSymptom?: boolean;
  /** Undefined if there was nothing to check, which does not count as a pass. */
  run(context: CheckContext): Found[] | undefined | Promise<Found[] | undefined>;
}

/** A check that reads nothing but the log, and so can watch a whole flow too. */
export interface LogCheck extends PageCheck {
  run(context: LogContext): Found[];
}

export type LogContext = Pick<CheckContext, 'config' | 'settings' | 'log'>;

export function newCheckMemory(): CheckMemory {
  return { samples: new Map(), presses: new Map(), confirmedLosses: new Set(), failedRequests: new Map() };
}

/** A fault that stands in place of the page's content. The quote may hold ids, so the key leaves it out. */
export function inPlaceOfContent(key: string, quote?: string): Found {
  const message = quote ? `${key}: "${quote}"` : key;
  return { kind: 'assertion', key, message, quote, isGeneric: true, hidesOtherFaults: true };
}
