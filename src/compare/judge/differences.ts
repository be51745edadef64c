// Turns two captures into the differences that a person would name.

import type { Capture } from '../capture.ts';
import type { Difference } from '../difference.ts';
import { accessChange, brokenChange, faultChanges, redirectChange } from './access-rules.ts';
import type { BaseContent } from './base-content.ts';
import { byCause } from './causes.ts';
import type { Change } from './change.ts';
import { contentChanges } from './content-changes.ts';
import { describe } from './describe.ts';
import { isNoise, noiseIn } from './noise.ts';
import { dialogChanges, requestChanges } from './request-rules.ts';
import { areEqual, type Views, viewsOf } from './view.ts';

/**
 * How the head's capture differs from the base's, errors first. `known` must have been given `base`.
 * What differs at a spot in `noise` is left out.
 */
export function differencesOf(
  base: Capture,
  head: Capture,
  known: BaseContent,
  noise: ReadonlySet<string> = new Set(),
): Difference[] {
  if (areEqual(base, head)) return [];
  const views = viewsOf(base, head);
  const changes = changesOf(views, known).filter((change) => !isNoise(change, noise));
  return byCause(changes).map((cause) => describe(cause, views.base.route));
}

/** Every spot at which two captures differ, including those that `differencesOf` reports as part of another. */
export function varyingSpots(first: Capture, second: Capture, known: BaseContent): string[] {
  return areEqual(first, second) ? [] : noiseIn(changesOf(viewsOf(first, second), known));
}

function changesOf(views: Views, known: BaseContent): Change[] {
  const base = views.base.capture;
  const access = accessChange(views);
  const ofAction = [...requestChanges(views), ...dialogChanges(views)];
  if (access) return [access, ...ofAction];
  // An error page may show a stack trace or a request's id, and a sign-in page is compared where it is a route itself.
  const isRefused = base.status >= 400 || (base.asksToSignIn && base.url !== base.openedUrl);
  if (isRefused) return ofAction;
  const broken = brokenChange(views);
  const ofContent = broken ? [broken] : contentChanges(views, known);
  const redirect = redirectChange(views, ofContent);
  return [
    ...ofAction,
    ...(redirect ? [redirect] : ofContent),
    ...(redirect?.severity === 'error' ? [] : faultChanges(views)),
  ];
}
