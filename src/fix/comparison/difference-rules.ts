// Decides from comparisons whether a difference from the base is gone, and what else a patch has changed.
import { screenOf } from '../../compare/probe.ts';
import { isError } from '../../results/failure.ts';
import type { Goal } from '../proof/observation.ts';
import type { Problem } from '../proof/problem.ts';
import { type Compared, type Sighting, sightingsIn } from './compared.ts';

const MAX_SIDE_EFFECTS = 10;

/** What speaks against a fix of this difference. `before` and `after` compare the base with the unpatched and the patched code. */
export function whyStillDiffers(goal: Goal, before: Compared, after: Compared): Problem[] {
  const own = sightingsIn(before, goal.id);
  const known = new Set(sightingsIn(before).map(({ id }) => id));
  const problems = sightingsIn(after).flatMap((now): Problem[] => {
    const { id: key, message, on } = now;
    if (key === goal.id) return [{ key, effect: 'refuse', text: `It still differs from the base: ${message}` }];
    const here = known.has(key) ? [] : own.filter((one) => one.on.steps === on.steps);
    if (here.some((one) => replaces(now, one)))
      return [{ key, effect: 'refuse', text: `It now differs from the base in another way: ${message}` }];
    // A page that did not open may have hidden what the change was meant to do.
    if (here.some(isBrokenPage) && isError(now))
      return [{ key, effect: 'flag', text: `The page works again, and differs from the base: ${message}` }];
    return [];
  });
  if (problems.some(({ effect }) => effect === 'refuse')) return distinct(problems);
  const isUnsteady = after.probes.some(
    ({ steps, suspected }) => suspected.includes(goal.id) && own.some(({ on }) => on.steps === steps),
  );
  const gap = isUnsteady ? 'It still differs from the base on some loads.' : whatHidesDifference(goal, after, before);
  return distinct(gap ? [...problems, { key: 'not-compared', effect: 'confirm', text: gap }] : problems);
}

/** Why a comparison that lacks the difference does not show that it is gone. `earlier` is one that had it. */
export function whatHidesDifference({ id, routes }: Goal, now: Compared, earlier?: Compared): string | undefined {
  const skipped = now.skipped.find(({ route }) => routes.includes(route));
  if (skipped) return `${skipped.route} could not be compared with the base. ${skipped.why}`;
  const own = earlier ? sightingsIn(earlier, id).map(({ on }) => on) : [];
  if (own.length === 0) {
    const fault = now.probes.find(({ route, baseFault }) => routes.includes(route) && baseFault)?.baseFault;
    return fault && `The base has a fault, which may hide the difference: ${fault}`;
  }
  for (const { steps, baseFault } of own) {
    const again = now.probes.filter((one) => one.steps === steps);
    if (again.length > 0 && !again.some(({ isCompared }) => isCompared))
      return `These steps could not be done on both versions: ${steps.replaceAll('\n', ' › ')}`;
    const fault = baseFault ? undefined : again.find((one) => one.baseFault)?.baseFault;
    if (fault) return `The base now has a fault, which may hide the difference: ${fault}`;
  }
  return undefined;
}

/** What a patch is meant to change. */
export interface OwnChanges {
  /** The differences from the base that it fixes. */
  differences: Sighting[];
  /** The paths of the pages on which it fixes another kind of finding. */
  fixedPages: string[];
  /** The paths of the pages on which it builds a feature. */
  featurePages: string[];
}

/** A warning for each difference in behaviour between the unpatched and the patched code that the patch is not for. */
export function sideEffectsIn(compared: Compared, own: OwnChanges): Problem[] {
  const errors = sightingsIn(compared).filter(isError);
  // One cause may show on many pages.
  const ownIds = new Set(errors.filter((one) => isOwn(one, own)).map(({ id }) => id));
  const others = errors.filter(({ id }) => !ownIds.has(id));
  const all = distinct(
    others.map(({ id, message }) => ({ key: id, effect: 'flag', text: `The patch also changes this: ${message}` })),
  );
  const text = `The patch changes behaviour in ${all.length} ways, of which ${MAX_SIDE_EFFECTS} are listed.`;
  return all.length > MAX_SIDE_EFFECTS ? [...all.slice(0, MAX_SIDE_EFFECTS), { key: text, text, effect: 'flag' }] : all;
}

function isOwn(found: Sighting, { differences, fixedPages, featurePages }: OwnChanges): boolean {
  const { job, section, path, changedLink } = found.on.probe;
  const isUndone = differences.some(
    (one) => one.on.steps === found.on.steps && (isBrokenPage(one) || one.spot === found.spot),
  );
  if (isUndone) return true;
  const screen = screenOf((changedLink?.on.path ?? path).head);
  const isOn = (pages: string[]): boolean => pages.some((page) => screenOf(page) === screen);
  if (found.isInLayout || (found.topic === 'access' && section !== job.section)) return false;
  return isOn(featurePages) || (isOn(fixedPages) && !changesNumber(found));
}

/** A fault leaves a value blank, zero or `NaN`. A number that the page did show is seldom its doing. */
function changesNumber({ topic, changes }: Sighting): boolean {
  return topic === 'value' && changes.some(({ before = '', after = '' }) => /[1-9]/.test(before) && /\d/.test(after));
}

/** Whether the place of an earlier difference still lacks what the base shows there. */
function replaces(now: Sighting, earlier: Sighting): boolean {
  if (isError(now) && now.spot === earlier.spot) return true;
  const lacks = (value: string): boolean =>
    now.changes.some(({ before = '', after = '' }) => hasWhole(before, value) && !hasWhole(after, value));
  return !isBrokenPage(earlier) && earlier.changes.some(({ before }) => before && lacks(before));
}

function hasWhole(text: string, value: string): boolean {
  return new RegExp(`(?<!\\w)${RegExp.escape(value)}(?!\\w)`).test(text);
}

function isBrokenPage({ topic }: Sighting): boolean {
  return topic === 'access' || topic === 'fault';
}

function distinct(problems: Problem[]): Problem[] {
  return [...Map.groupBy(problems, ({ key }) => key).values()].flatMap((all) => all.slice(0, 1));
}
