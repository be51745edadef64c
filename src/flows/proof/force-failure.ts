// Shows that an "Expect" item can fail when dropping writes did not: it leaves out actions, or tries another page.

import { hazardOf } from '../../config/hazards.ts';
import { routeOf } from '../../config/routes.ts';
import { shortList } from '../../system/text.ts';
import { looksDestructive, picksOwnData } from '../files/clean-up-rules.ts';
import { itemOf } from '../files/flow.ts';
import type { Step } from '../files/steps.ts';
import { expectsNoChange, isAction, isNavigation } from '../files/steps.ts';
import type { PlayedStep } from '../replay/play-step.ts';
import type { Player } from '../replay/player.ts';
import { actionGroupsOf, type Claim, nameOf } from './claims.ts';
import { failedExpectations, type Trials } from './trials.ts';

const MAX_TRIALS = 4;

/** Tries to make one of the claim's expectations fail. If none does, returns a message that lists what was tried. */
export async function whyUnproved(claim: Claim, trials: Trials, links: string[]): Promise<string | undefined> {
  if (isProved(claim, trials)) return undefined;
  const { steps } = trials.recording;
  const upToClaim = steps.slice(0, steps.findLastIndex((step) => claim.expectations.includes(step)) + 1);
  const onlyOpensPages = upToClaim.every((step) => !isAction(step) || isNavigation(step));
  const tried = await (onlyOpensPages ? onOtherPages(claim, trials, links) : withoutActions(claim, upToClaim, trials));
  if (isProved(claim, trials)) return undefined;
  const remedy = 'Expect something that is only there when this part of the flow has worked.';
  return `${claim.name} never failed when the runner broke the flow on purpose: ${tried}. ${remedy}`;
}

/** The routes that the open page links to, and that are safe to open. */
export async function linksOn({ tab, context, waits }: Player): Promise<string[]> {
  const read = tab.page
    .locator('a[href]:visible')
    .evaluateAll((all: HTMLAnchorElement[]) =>
      all.slice(0, 200).map(({ href, innerText }) => ({ href, text: innerText })),
    );
  return (await waits.answered(read.catch(() => []))).flatMap((link) => {
    const route = routeOf(context.config.appUrl, link.href);
    return route && !hazardOf(route, link) ? route : [];
  });
}

/** Whether the claim only says that something has stayed as it was. Leaving out an action cannot make that fail. */
export function onlyGuards({ expectations }: Claim): boolean {
  return expectations.every(expectsNoChange);
}

function isProved({ expectations }: Claim, { seenToFail }: Trials): boolean {
  return expectations.some((step) => seenToFail.has(step));
}

async function withoutActions(claim: Claim, steps: Step[], trials: Trials): Promise<string> {
  const { flow } = trials.context;
  const isOfClaimedItem = (step: Step): boolean =>
    claim.item !== undefined && itemOf(flow, steps, steps.indexOf(step))?.number === claim.item;
  // Leaving out a goto makes any expectation fail, which proves little. It is done only if its item has no other action.
  const withoutGotos = (group: Step[]): Step[] => group.filter((step) => !isNavigation(step) && !step.optional);
  const groups = actionGroupsOf(flow, steps);
  const earlier = groups
    .filter((group) => !group.some(isOfClaimedItem))
    .map((group) => (withoutGotos(group).length > 0 ? withoutGotos(group) : group));
  const omissions = earlier.length > 0 ? earlier.reverse() : groups.map(withoutGotos);
  const tried: string[] = [];

  // Either of two actions, such as two filters, may be enough for the result. So all are also left out together.
  const together = earlier.length > 1 ? [steps.filter((step) => withoutGotos(earlier.flat()).includes(step))] : [];
  for (const omitted of [...omissions.slice(0, MAX_TRIALS), ...together.filter(({ length }) => length > 1)]) {
    // With a step missing, a later step might hit other data, so later writes are faked. Later actions may fail too.
    const later = steps.slice(steps.indexOf(omitted[0] as Step));
    const hasStarted = (played: PlayedStep[]): boolean =>
      played.every(({ step, error }) => !error || later.includes(step));
    const goesOn = (played: PlayedStep[]): boolean =>
      hasStarted(played) && !failedExpectations(played).some((step) => claim.expectations.includes(step));
    const isLeftOut = (step: Step): boolean =>
      omitted.includes(step) || (later.includes(step) && looksDestructive(step) && !picksOwnData(step));
    const trial = await trials.run({ steps: steps.filter((step) => !isLeftOut(step)), goesOn }, later);
    for (const step of failedExpectations(trial.steps)) if (later.includes(step)) trials.seenToFail.add(step);
    if (isProved(claim, trials)) break;
    const result = hasStarted(trial.steps)
      ? 'it still held'
      : `${nameOf(trial.steps.at(-1)?.step, steps)} failed before anything was left out`;
    tried.push(`without step ${omitted.map((step) => steps.indexOf(step) + 1).join(', ')}, ${result}`);
  }
  return tried.join('; ');
}

async function onOtherPages(claim: Claim, trials: Trials, links: string[]): Promise<string> {
  const { context, recording, clean } = trials;
  const placeOf = (route = ''): string => route.replace(/\?.*|#(?![/!]).*/, '').replace(/\/$/, '');
  const lastIndex = recording.steps.indexOf(claim.expectations.at(-1) as Step);
  const here = placeOf(clean.steps[lastIndex]?.address);
  const routes = Object.values(context.config.routes).flatMap((section) => section.map(({ path }) => path));
  const others = [...links, ...routes.filter((route) => !hazardOf(route)), '/'].filter(
    (route) => placeOf(route) !== here,
  );
  // The expectations may need what was remembered before them.
  const opening = recording.steps.slice(
    0,
    Math.max(1, recording.steps.slice(0, lastIndex).findLastIndex(({ remember }) => remember) + 1),
  );
  const tried: string[] = [];

  for (const [route = ''] of [...Map.groupBy(others, placeOf).values()].slice(0, 2 * MAX_TRIALS)) {
    const steps = [...opening, { goto: route }, ...claim.expectations.filter((step) => !opening.includes(step))];
    // The other page may send this role to the sign-in. `hasFreshSession` keeps that from counting as an expired session.
    const trial = await trials.run({ steps, goesOn: () => true }, [], { ...context, hasFreshSession: true });
    const isThere = (address: string | undefined): boolean =>
      address !== undefined && placeOf(address) === placeOf(route);
    const isErrorPage = trial.log.traffic.failed.some(({ endpoint }) =>
      isThere(routeOf(context.config.appUrl, endpoint)),
    );
    if (isErrorPage || !isThere(trial.steps[opening.length]?.address)) continue;
    for (const step of failedExpectations(trial.steps.slice(opening.length))) trials.seenToFail.add(step);
    if (isProved(claim, trials) || tried.push(route) === MAX_TRIALS) break;
  }
  return tried.length > 0
    ? `it also holds on ${shortList(tried, MAX_TRIALS)}`
    : 'no other page of the app was found to try it on';
}
