// Decides, from two sweeps of the worktree, whether an item is fixed and whether a try has done harm.
import { SAYS_ERROR } from '../../checks/looks-broken/phrases.ts';
import { type Failure, isError } from '../../results/failure.ts';
import { idsOf } from '../../results/finding-id.ts';
import { describeLoss, goneParts, idOf, losses, type Part, steadyName } from '../../results/outline.ts';
import { cut, some } from '../../system/text.ts';
import { faultsOf, findingIds, type Goal, jobsOf, type Observation, type Observations } from './observation.ts';

/** Something that speaks against a try. */
export interface Problem {
  /** Equal for the same problem in two rounds. */
  key: string;
  text: string;
  job?: string;
  route?: string;
  /** A part of a page is gone. */
  isLoss?: boolean;
  /** No outage could be behind it. */
  isCertain?: boolean;
  /** It may well be what the change is for, so it is left to the reader. */
  mayBeMeant?: boolean;
}

/** What stands beside an error message, and goes with it. */
const OF_ERROR_BOX = /^(retry|try again|reload|refresh)( (the |this )?page)?\W*$/i;

/**
 * Why the item is not seen to be fixed. Empty only if each of its jobs ran all its checks, and none shows the fault.
 * A flow that fails in another way than `before` may have met an outage.
 */
export function whyUnmet(goal: Goal, seen: Observations, before: Observations = seen): Problem[] {
  const isCertain = goal.kind === 'finding' || newErrors(goal, before, seen).length === 0;
  const unswept = goal.routes.filter((route) => !jobsOf(goal, seen).some((one) => one.route === route));
  return [
    ...unswept.map((route) => ({ route, key: `${route} unswept`, text: `${route} was not swept.` })),
    ...jobsOf(goal, seen).flatMap((one): Problem[] => {
      const { route, label } = one;
      const faults = faultsOf(goal, one).map(({ key, message }) => ({ key, text: `${label} still shows: ${message}` }));
      if (faults.length > 0) return faults.map((fault) => ({ ...fault, route, isCertain }));
      const gap = gapIn(one);
      return gap ? [{ route, key: `${label} unchecked`, text: `${label} ${gap}` }] : [];
    }),
  ];
}

/** The errors that the item's own jobs have, and did not have before. */
export function newErrors({ routes }: Goal, before: Observations, after: Observations): Failure[] {
  return [...after].flatMap(([job, { route, result, dismissed }]) => {
    const then = before.get(job);
    const known = [...dismissed, ...(then ? findingIds(then) : [])];
    const errors = routes.includes(route) ? (result.failures ?? []).filter(isError) : [];
    return errors.filter((error) => !known.includes(idsOf(error)[0]));
  });
}

/** Each new finding, each job that can no longer be checked, and each part that a page has lost. */
export function harmDone(goal: Goal, before: Observations, after: Observations): Problem[] {
  const expected = expectedParts(before);
  const anywhere = new Set([...before.values()].flatMap(findingIds));
  return [...after].flatMap(([job, now]) => {
    const then = before.get(job);
    const { route, label, result, page } = now;
    const harm = (key: string, text: string, mayBeMeant?: boolean): Problem => ({
      job,
      route,
      mayBeMeant,
      key: `${job} ${key}`,
      text: `${label} ${text}`,
    });
    if (then?.result.status === 'skipped') return [];
    // A recording that had stopped at a fault has got past it.
    const isUnrecorded = result.reason === 'not-recorded' && then?.result.status === 'failed';
    if (result.status === 'skipped')
      return harm('skipped', `can no longer be checked: ${result.errors[0]}`, isUnrecorded);

    const isOwn = goal.routes.includes(route);
    const fresh = (result.failures ?? [])
      .filter((failure) => !faultsOf(goal, now).includes(failure))
      .filter((failure) => isNew(failure, then, (id) => anywhere.has(id) || now.dismissed.includes(id)));
    const mayBeMeant = ({ check }: Failure): boolean =>
      check === 'visual' ? isOwn || goal.kind !== 'finding' : check === 'flow' && !isOwn && hasGotFurther(then, now);
    // An error page is a failure of its own, and says nothing about the parts that it stands in place of.
    const lost =
      showsError(now) && result.status === 'failed'
        ? []
        : [...losses(goneParts(expected(job), page?.allParts ?? [])).keys()];
    return [
      ...fresh.map((failure) => harm(idsOf(failure)[0], `now shows: ${failure.message}`, mayBeMeant(failure))),
      ...lost
        .filter((part) => !fresh.some(({ message }) => message === describeLoss(part)))
        .map((part) => ({ ...harm(idOf(part), `has lost a part. ${describeLoss(part)}.`), isLoss: true })),
      ...(isOwn && then ? [lostLines(then, now), lostRequests(then, now)] : []).flatMap((text) =>
        text ? harm(text, text, true) : [],
      ),
    ];
  });
}

/** Gives the parts that a job's page has to keep: all that it had, apart from the error itself. */
export function expectedParts(seen: Observations): (job: string) => Part[] {
  const healthy = [...seen.values()].filter((one) => !showsError(one));
  const ofHealthy = new Set(healthy.flatMap(({ page }) => page?.parts.map(idOf) ?? []));
  return (job) => {
    const one = seen.get(job);
    if (!one?.page) return [];
    // Of an error page, only what it shares with other pages is the app's own.
    if (showsError(one)) return one.page.parts.filter((part) => ofHealthy.has(idOf(part)) && !part.rows);
    const isFailing = one.result.status === 'failed';
    return one.page.parts.filter(({ name }) => !(isFailing && isOfError(name, one)));
  };
}

function gapIn({ result: { status, errors, incomplete, flaky, firstError } }: Observation): string | undefined {
  if (status === 'skipped') return `could not be checked: ${errors[0]}`;
  if (incomplete) return `could not be checked to the end: ${errors.join(' ')}`;
  return flaky ? `passed only on a later try, after: ${firstError}` : undefined;
}

export function isNew(failure: Failure, then: Observation | undefined, isKnown: (id: string) => boolean): boolean {
  const [id] = idsOf(failure);
  if (then && findingIds(then).includes(id)) return false;
  if (!then?.result.incomplete) return true;
  // A fault had hidden the rest of this page or flow. What was known from elsewhere is not the try's doing.
  return !isKnown(id) && (isError(failure) || failure.check === 'outline');
}

/** Whether a flow that failed now fails at a later step. */
function hasGotFurther(then: Observation | undefined, now: Observation): boolean {
  const [was, is] = [then, now].map((one) => one?.result.steps?.findIndex(({ status }) => status === 'failed') ?? -1);
  return was !== -1 && Number(is) > Number(was);
}

function showsError({ page, result }: Observation): boolean {
  return page?.isError === true || (result.status === 'failed' && (result.httpStatus ?? 0) >= 400);
}

/** Whether a text reads as an error, or is what a check of the page has quoted. */
function isOfError(text: string, { result }: Observation): boolean {
  const quotes = (result.failures ?? [])
    .filter(({ check }) => check === 'looksBroken' || check === 'rejectText')
    .flatMap(({ message }) => [...message.matchAll(/"([^"]+)"/g)].map(([, quote = '']) => steadyName(quote)));
  return SAYS_ERROR.test(text) || OF_ERROR_BOX.test(text) || quotes.includes(steadyName(text));
}

/** An outline has no plain text. A fix often changes some, so only text that has gone with nothing in its place counts. */
function lostLines(then: Observation, now: Observation): string | false {
  if (!then.page || !now.page || then.result.incomplete || showsError(then)) return false;
  const [had, has] = [then.page.lines.filter((line) => !isOfError(line, then)), now.page.lines];
  const gone = had.filter((line) => !has.some((other) => steadyName(other) === steadyName(line)));
  return (
    gone.length > 0 && has.length < had.length && `no longer says ${some(gone.map((line) => `"${cut(line, 70)}"`))}.`
  );
}

/** Likewise, a request that only has another address does not count. */
function lostRequests(then: Observation, now: Observation): string | false {
  const [had, has] = [then.page?.requests ?? [], now.page?.requests ?? []];
  const gone = had.filter((path) => !has.includes(path));
  return !showsError(then) && has.length < had.length && `no longer requests ${some(gone)}.`;
}
