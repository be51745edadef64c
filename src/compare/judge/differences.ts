// Turns two captures into the differences that a person would name.

import { isIn } from '../../browser/view/page-model.ts';
import type { Capture } from '../capture.ts';
import type { Difference } from '../difference.ts';
import { accessChange, brokenChange, faultChanges, redirectChange } from './access-rules.ts';
import type { BaseContent } from './base-content.ts';
import { byCause, spotOf } from './causes.ts';
import type { Change } from './change.ts';
import { contentChanges } from './content-changes.ts';
import { describe } from './describe.ts';
import { dialogChanges, requestChanges } from './request-rules.ts';
import { isTelling } from './row-rules.ts';
import { areEqual, type Views, viewsOf } from './view.ts';

/** Where this many figures vary, as on a server's status page, those beside them vary too, only more slowly. */
const FIGURES_OF_LIVE_PANEL = 3;
/** A page whose own figures vary shows the server's state, such as its threads. Rows there that look like others come and go. */
const ROWS_OF_LIVE_PAGE = 'rows of a live page';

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
  if (areEqual(base, head)) return [];
  const views = viewsOf(base, head);
  const isNoise = (change: Change): boolean =>
    noise.has(spotOf(change)) ||
    noise.has(panelOf(change) ?? '') ||
    (noise.has(ROWS_OF_LIVE_PAGE) && isOfNamelessRows(change));
  const changes = changesOf(views, known).filter((change) => !isNoise(change));
  return byCause(changes).map((cause) => describe(cause, views.base.route));
}

/** Every spot at which two captures differ, including those that `differencesOf` reports as part of another. */
export function varyingSpots(first: Capture, second: Capture, known: BaseContent): string[] {
  const changes = areEqual(first, second) ? [] : changesOf(viewsOf(first, second), known);
  const panels = [...Map.groupBy(changes, panelOf)].flatMap(([panel, members]) =>
    panel && members.length >= FIGURES_OF_LIVE_PANEL ? panel : [],
  );
  const isLive = changes.some(({ kind, before = [] }) => kind === 'number' && before.some((one) => isIn(one, 'main')));
  return [...new Set([...changes.map(spotOf), ...panels, ...(isLive ? [ROWS_OF_LIVE_PAGE] : [])])];
}

/** Names the figures that are drawn alike, outside any list. */
function panelOf({ list, kind, before: [entry] = [] }: Change): string | undefined {
  return entry?.label && !list && /^(number|time|wording)$/.test(kind) ? `figures ${entry.slot}` : undefined;
}

function isOfNamelessRows({ kind, list, before = [], after = [] }: Change): boolean {
  return kind === 'rows' && !!list && ![...before, ...after].some((entry) => isTelling(entry, list.base));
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
