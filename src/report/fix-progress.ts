import { type Fix, type FixItem, usageOfFix } from '../results/fix.ts';
import { FORMAT_VERSIONS } from '../results/formats.ts';
import { isUnderWay, type Progress } from '../results/progress.ts';

/** Whether to show the fix by default: it is still running, or is newer than all the `others`. */
export function isLatest(fix: Fix, ...others: (Progress | undefined)[]): boolean {
  return isUnderWay(fix.state) || others.every((other) => !other || fix.updatedAt > other.updatedAt);
}

/** Converts a fix to a sweep's `Progress`. Fixed items count as passed, and items not reproduced as skipped. */
export function progressOfFix(fix: Fix): Progress {
  const { sweep = '', appName, state, detail, waitingUntil, startedAt, updatedAt, items } = fix;
  const count = (wanted: FixItem['status']): number => items.filter(({ status }) => status === wanted).length;
  return {
    version: FORMAT_VERSIONS.progress,
    sweep,
    appName,
    state,
    detail,
    waitingUntil,
    startedAt,
    updatedAt,
    total: items.length,
    passed: count('fixed'),
    failed: count('not-fixed'),
    skipped: count('not-reproduced'),
    pending: count('pending'),
    currentRoutes: [],
    costUsd: usageOfFix(fix).costUsd,
  };
}
