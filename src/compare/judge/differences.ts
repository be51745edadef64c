// Turns two captures into the differences that a person would name.

import type { Capture } from '../capture.ts';
import type { Difference } from '../difference.ts';
import { accessChange, brokenChange, faultChanges } from './access-rules.ts';
import type { BaseContent } from './base-content.ts';
import { byCause, spotOf } from './causes.ts';
import type { Change } from './change.ts';
import { contentChanges } from './content-changes.ts';
import { describe } from './describe.ts';
import { dialogChanges, requestChanges } from './request-rules.ts';
import { viewsOf } from './view.ts';

/**
 * How the head's capture differs from the base's, errors first. A pure function. `known` must have been given `base`.
 * What differs at a spot in `noise` is left out.
 */
export function differencesOf(
  base: Capture,
  head: Capture,
  known: BaseContent,
  noise: ReadonlySet<string> = new Set(),
): Difference[] {
  return byCause(changesOf(base, head, known).filter((change) => !noise.has(spotOf(change)))).map(describe);
}

/** Every spot at which two captures differ, including those that `differencesOf` reports as part of another. */
export function varyingSpots(first: Capture, second: Capture, known: BaseContent): string[] {
  return [...new Set(changesOf(first, second, known).map(spotOf))];
}

function changesOf(base: Capture, head: Capture, known: BaseContent): Change[] {
  const views = viewsOf(base, head);
  const access = accessChange(views);
  const ofAction = [...requestChanges(views), ...dialogChanges(views)];
  if (access) return [access, ...ofAction];
  // An error page may show a stack trace or a request's id, and a sign-in page is compared where it is a route itself.
  const isRefused = base.status >= 400 || (base.asksToSignIn && base.url !== base.openedUrl);
  if (isRefused) return ofAction;
  const broken = brokenChange(views);
  return [...faultChanges(views), ...ofAction, ...(broken ? [broken] : contentChanges(views, known))];
}
