// The versions are looked at in turns, never side by side, since they may share a database.

import { pathOf } from '../config/address-parts.ts';
import type { Causes } from './causes.ts';
import type { BaseContent } from './judge/base-content.ts';
import { holdsForPath } from './judge/noise.ts';
import { LinkChecks } from './link-checks.ts';
import type { Look, Seen } from './looking/look.ts';
import type { Probe } from './probe.ts';
import { Trial } from './trial.ts';
import type { Side } from './version.ts';

/** How a set of probes is carried out, and how it grows. */
export interface TurnPlan {
  /** Called once at the start of each turn. It resets the version's data, and may then change it. */
  beginTurn(side: Side, due: Look[]): Promise<void>;
  /** Gives one result for each look. `isCareful` looks are to confirm an error, or answers that differed. */
  look(side: Side, looks: Look[], options: { isCareful: boolean; confirmsError: boolean }): Promise<Seen[]>;
  /** Whether the first looks at this probe get `Look.leadsOn`. */
  leadsOn?(probe: Probe): boolean;
  /** Further probes for the same turn, going by the base's first look at a probe that leads on. */
  followUps?(probe: Probe, onBase: Seen): Probe[];
  /** Further probes, going by the first look at each version. */
  afterBoth?(probe: Probe, seen: Record<Side, Seen>): Probe[];
}

/** What a comparison has learned so far. */
export interface Learned {
  known: BaseContent;
  causes: Causes;
}

/** Takes turns until every probe has been seen on both versions, and every difference is confirmed or dropped. */
export async function compareInTurns(probes: Probe[], plan: TurnPlan, { known, causes }: Learned): Promise<Trial[]> {
  const trials = probes.map((probe) => new Trial(probe));
  const add = (more: Probe[] = []): void => void trials.push(...more.map((probe) => new Trial(probe)));
  const linkChecks = new LinkChecks();
  const dueOn = (side: Side): Trial[] =>
    [...linkChecks.trials, ...trials].filter((trial) => trial.looksAt(side).length > 0);

  async function lookAt(side: Side, due: Trial[]): Promise<void> {
    const confirmsError = due.some(({ suspectsError }) => suspectsError);
    const isCareful = confirmsError || due.some(({ awaitsRendering }) => awaitsRendering);
    const leadsOn = ({ probe, seen }: Trial): boolean => seen[side].length === 0 && !!plan.leadsOn?.(probe);
    const asked = due.flatMap((trial) =>
      trial.looksAt(side).map((look) => ({ trial, look: { ...look, leadsOn: leadsOn(trial) } })),
    );
    const all = await plan.look(
      side,
      asked.map(({ look }) => look),
      { isCareful, confirmsError },
    );
    for (const [index, { trial, look }] of asked.entries()) {
      const seen = all[index] ?? {};
      if (side === 'base' && seen.capture) known.add(seen.capture);
      if (look.leadsOn && side === 'base') add(plan.followUps?.(trial.probe, seen));
      trial.seen[side].push(seen);
    }
  }

  while (dueOn('base').length > 0) {
    for (const side of ['base', 'head'] as const) {
      await plan.beginTurn(
        side,
        dueOn(side).flatMap((trial) => trial.looksAt(side)),
      );
      for (let due = dueOn(side); due.length > 0; due = dueOn(side)) await lookAt(side, nextWave(due));
    }
    for (const trial of [...trials]) {
      trial.renderIfNeeded();
      const {
        base: [base],
        head: [head],
      } = trial.seen;
      if (base && head && !trial.suspects) add(plan.afterBoth?.(trial.probe, { base, head }));
      trial.judge(known);
    }
    shareNoise(trials, known);
    causes.chooseAmong(trials.filter((trial) => !linkChecks.holdsBack(trial, known)));
  }
  return trials;
}

/** An action gets the noise of its page, and all the trials of one path share the noise that holds for it. */
function shareNoise(trials: Trial[], known: BaseContent): void {
  // What varies after a write may be due to that write.
  const ofPath = ({ probe }: Trial): Set<string> =>
    probe.after ? new Set() : known.noise.getOrInsert(pathOf(probe.path.base), new Set());
  for (const trial of trials) for (const spot of trial.varying.values().filter(holdsForPath)) ofPath(trial).add(spot);
  for (const trial of trials)
    trial.addNoise([...ofPath(trial), ...((trial.probe.action && pageOf(trial, trials)?.varying) || [])], known);
}

/** The trial that only opens the page on which this one acts. */
function pageOf({ probe: { section, path } }: Trial, trials: Trial[]): Trial | undefined {
  return trials.find(({ probe }) => !probe.action && probe.section === section && probe.path.base === path.base);
}

/** The trials to look at together. Errors are confirmed before others touch the new sessions, and a sign-out comes last. */
function nextWave(due: Trial[]): Trial[] {
  const rankOf = ({ probe, suspectsError, awaitsRendering }: Trial): number => {
    if (probe.action?.kind === 'sign-out') return 3;
    if (probe.mayWrite) return 2;
    // A link that was followed since the fetch may have left a filter in the session, which would hide the difference.
    if (awaitsRendering) return -1;
    return suspectsError ? 0 : 1;
  };
  const first = Math.min(...due.map(rankOf));
  return due.filter((trial) => rankOf(trial) === first);
}
