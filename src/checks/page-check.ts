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

/** Everything that a page check gets: the open, settled page, its log and the settings. */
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

/** The checks' additions to the result of a route's attempt, apart from failures. */
export interface Extras {
  /** Sentences for the result's note. */
  remarks: string[];
  /** PNG files, by the name of the attachment. */
  images: Map<string, Uint8Array>;
  /** Callbacks that run only if the whole attempt passes. */
  onPass: (() => void)[];
}

/** The checks' cache across the routes of a run, for one role on one browser and device. */
export interface CheckMemory {
  /** Reference pages for comparison, such as the app's 404 page, by path. */
  samples: Map<string, Promise<Sample | undefined>>;
  /** The result of pressing each shared-layout control, such as a header button, by `identityOf`. */
  presses: Map<string, Promise<Press>>;
  /** The ids of the shared layout's parts whose loss has already been confirmed on some route. */
  confirmedLosses: Set<string>;
  /** By route: the signatures of the requests that failed in its latest attempt. */
  failedRequests: Map<string, string[]>;
}

export interface Sample {
  status: number;
  model: PageModel;
}

export interface Press {
  /** The faults that the press caused. Undefined if the control could not be pressed or judged. */
  found?: Found[];
  /** Why the control was not fully checked. */
  limit?: string;
  /** The first request that was held back, such as `POST /orders`. */
  blocked?: string;
}

/** A fault that a check has found. Its texts are raw: `tidyFailure` redacts and shortens them afterwards. */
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
  /** The check's failures may be a side effect of any other error, and so are reported only if there is none. */
  isSymptom?: boolean;
  /** Returns the faults found. Undefined means that there was nothing to check, which does not count as a pass. */
  run(context: CheckContext): Found[] | undefined | Promise<Found[] | undefined>;
}

/** A check that reads only the page's log of errors and requests, and so can also run on a flow. */
export interface LogCheck extends PageCheck {
  run(context: LogContext): Found[];
}

export type LogContext = Pick<CheckContext, 'config' | 'settings' | 'log'>;

export function newCheckMemory(): CheckMemory {
  return { samples: new Map(), presses: new Map(), confirmedLosses: new Set(), failedRequests: new Map() };
}

/** A fault that replaces the page's content, such as an error screen. `quote` may hold ids, so it is not in the key. */
export function inPlaceOfContent(key: string, quote?: string): Found {
  const message = quote ? `${key}: "${quote}"` : key;
  return { kind: 'assertion', key, message, quote, isGeneric: true, hidesOtherFaults: true };
}
