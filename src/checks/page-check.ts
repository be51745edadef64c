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
  /** The config's page checks, with the route's own laid over them. */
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

/** What the checks leave for the attempt's result, beside their failures. */
export interface Extras {
  /** Sentences for the result's note. */
  remarks: string[];
  /** PNG files, by the name of the attachment. */
  images: Map<string, Uint8Array>;
  /** Each is called if the whole attempt passes. */
  onPass: (() => void)[];
}

/** What is found out once in a run, for one role on one target. */
export interface CheckMemory {
  /** By route: the pages that others are compared with, such as one that cannot exist. */
  samples: Map<string, Promise<Sample | undefined>>;
  /** By control: what pressing one of the shared layout gave. */
  presses: Map<string, Promise<Press>>;
  /** The ids of the parts that some route has been confirmed to have lost. */
  confirmedLosses: Set<string>;
}

export interface Sample {
  status: number;
  model: PageModel;
}

export interface Press {
  /** Undefined if it came to no verdict. */
  found?: Found[];
  /** Why the control was not fully checked. */
  limit?: string;
  /** The first request that was held back, such as `POST /orders`. */
  blocked?: string;
}

/** What a check reports. Its texts are raw: they are redacted, tidied and cut afterwards. */
export interface Found extends Omit<Failure, 'check'> {
  /** The page's real content was never there to check. */
  hidesOtherFaults?: boolean;
}

/** To add a check, add its key to `pageChecks` in the schema, and export `check` from a file of that name here. */
export interface PageCheck {
  /** It looks at the document, and so cannot run once that has been replaced. */
  needsDocument?: boolean;
  /** It is left out where another check has found that the page's real content is not there. */
  needsContent?: boolean;
  /** What it finds follows from any other check's failure, and is reported only where there is none. */
  isSymptom?: boolean;
  /** Undefined if it had nothing to check, which is no pass. */
  run(context: CheckContext): Found[] | undefined | Promise<Found[] | undefined>;
}

/** A check that reads nothing but the log, and so can watch a whole flow too. */
export interface LogCheck extends PageCheck {
  run(context: LogContext): Found[];
}

export type LogContext = Pick<CheckContext, 'config' | 'settings' | 'log'>;

export function newCheckMemory(): CheckMemory {
  return { samples: new Map(), presses: new Map(), confirmedLosses: new Set() };
}

/** A fault that stands in place of the page's content. The quote is no part of its key, as it may hold ids. */
export function inPlaceOfContent(key: string, quote?: string): Found {
  const message = quote ? `${key}: "${quote}"` : key;
  return { kind: 'assertion', key, message, quote, isGeneric: true, hidesOtherFaults: true };
}
