// Finds what differs after a scenario, and keeps only what the scenario itself has caused.

import { hazardOf } from '../../config/hazards.ts';
import { isAction } from '../../flows/files/steps.ts';
import { isError } from '../../results/failure.ts';
import { hasSteps } from '../../results/subject.ts';
import { Causes } from '../causes.ts';
import type { Comparison } from '../comparison.ts';
import type { Difference } from '../difference.ts';
import type { Probe } from '../probe.ts';
import type { Trial } from '../trial.ts';
import { compareInTurns, type TurnPlan } from '../turns.ts';
import type { Side } from '../version.ts';
import type { Replayed } from './replay-on.ts';
import { distinctPlaces, placeOf } from './routes-to-open.ts';
import { type Scenario, shortened } from './scenario.ts';
import { ScenarioTurns } from './scenario-turns.ts';

export interface ComparedScenario {
  /** The steps' trials come first, and then those of the pages, the ones after the fewest steps first. */
  trials: Trial[];
  /** Each version's first replay. */
  replays: Record<Side, Replayed>;
}

/** How many shorter versions of a scenario are tried. Each costs two resets or more. */
const MAX_SHORTER = 4;

export async function compareScenario(scenario: Scenario, comparison: Comparison): Promise<ComparedScenario> {
  comparison.hasWritten = true;
  const turns = new ScenarioTurns(scenario, comparison);
  const trials = await compareInTurns([turns.first], turns, comparison);
  const replays = { base: turns.replays.base[0], head: turns.replays.head[0] } as ComparedScenario['replays'];
  const atSeed = await ruleOutSeedDifferences(trials, comparison);
  const [steps, pages] = [trials.filter(isOfStep), trials.filter((trial) => !isOfStep(trial))];

  const { causes } = comparison;
  const shownBySteps = new Set(steps.flatMap((trial) => causes.differencesIn(trial)).map(({ key }) => key));
  for (const trial of pages) causes.ruleOut(trial, ({ key }) => shownBySteps.has(key));
  const sooner = await tryFewerSteps(scenario, replays.base, pages, comparison);
  return { trials: [...steps, ...sooner, ...pages, ...atSeed], replays };
}

function isOfStep({ probe }: Trial): boolean {
  return probe.after?.stepIndex !== undefined;
}

/**
 * Opens each page that differs again with no scenario, and rules out what differs there too. Returns the new trials
 * of pages that are no routes, since no other job reports those.
 */
async function ruleOutSeedDifferences(trials: Trial[], comparison: Comparison): Promise<Trial[]> {
  const { versions, lookers, causes, atSeed } = comparison;
  const differing = trials.filter((trial) => causes.differencesIn(trial).length > 0);
  const unseen = differing.flatMap(({ probe }) => (atSeed.has(placeOf(probe)) ? [] : { ...probe, after: undefined }));
  const probes = distinctPlaces(unseen).filter(({ path }) => !hazardOf(path.base));
  const plan: TurnPlan = {
    beginTurn: async (side) => versions[side].reset?.(),
    look: (side, looks, options) => lookers[side].look(looks, options),
  };
  const added = await compareInTurns(probes, plan, comparison);
  for (const trial of added) atSeed.set(placeOf(trial.probe), trial);

  const differencesAtSeed = ({ probe }: Trial): Difference[] => {
    const trial = atSeed.get(placeOf(probe));
    return trial ? causes.differencesIn(trial) : [];
  };
  const idOf = (difference: Difference): string => `${difference.severity} ${difference.key}`;
  const known = new Set(differing.flatMap(differencesAtSeed).map(idOf));
  for (const trial of differing) {
    const here = differencesAtSeed(trial);
    // The scenario changes the page's data, so the same fault may be described in another way afterwards.
    const isAtKnownSpot = ({ spot, topic, severity }: Difference): boolean =>
      here.some((one) => one.spot === spot && one.topic === topic && one.severity === severity);
    causes.ruleOut(trial, (difference) => known.has(idOf(difference)) || isAtKnownSpot(difference));
  }
  const routes = Object.values(versions.head.context.config.routes).flatMap((all) => all.map(({ path }) => path));
  return added.filter(({ probe }) => hasSteps(probe.job.subject) && !routes.includes(probe.path.base));
}

/** Looks for each error of these pages after each earlier write. An error that shows there is reported from there. */
async function tryFewerSteps(
  scenario: Scenario,
  { steps }: Replayed,
  pages: Trial[],
  comparison: Comparison,
): Promise<Trial[]> {
  const { causes } = comparison;
  const errorsIn = (trial: Trial): Difference[] => causes.differencesIn(trial).filter(isError);
  // A replay is cut only before an action, so that the expectations after a write still wait for it.
  const actions = steps.flatMap(({ played }, index) =>
    !isAction(played.step) || played.step.reload ? [] : { played, index },
  );
  const counts = actions.flatMap(({ index }, position) => (actions[position - 1]?.played.writes.length ? index : []));
  const found: Trial[] = [];
  for (const count of counts.slice(0, MAX_SHORTER)) {
    const byKey = new Map(pages.toReversed().flatMap((trial) => errorsIn(trial).map(({ key }) => [key, trial.probe])));
    if (byKey.size === 0) break;
    const turns = new ScenarioTurns(shortened(scenario, count), comparison, [...new Set<Probe>(byKey.values())]);
    // With causes of its own, an error is confirmed again, and gets screenshots that match the shorter steps.
    const trials = await compareInTurns([turns.first], turns, { ...comparison, causes: new Causes() });
    for (const trial of trials.filter(({ verdict }) => verdict?.confirmed.some(({ key }) => byKey.has(key)))) {
      causes.ruleOut(trial, ({ key }) => !byKey.has(key));
      for (const page of pages) causes.ruleOut(page, ({ key }) => errorsIn(trial).some((one) => one.key === key));
      found.push(trial);
    }
  }
  return found;
}
