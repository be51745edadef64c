import { hazardOf } from '../../config/hazards.ts';
import { isAction } from '../../flows/files/steps.ts';
import type { Comparison } from '../comparison.ts';
import type { Look, Seen } from '../looking/look.ts';
import { type Probe, probeOf, screenOf } from '../probe.ts';
import type { TurnPlan } from '../turns.ts';
import type { Side } from '../version.ts';
import { type Replayed, replayOn } from './replay-on.ts';
import { distinctPlaces, routesToOpen } from './routes-to-open.ts';
import type { Scenario } from './scenario.ts';

/** The most pages that are opened again because the scenario itself has met them. */
const MAX_MET_PAGES = 10;

/** Each turn resets one version and replays the scenario there. The probes are its steps, and the pages afterwards. */
export class ScenarioTurns implements TurnPlan {
  /** Each version's replays so far. */
  readonly replays: Record<Side, Replayed[]> = { base: [], head: [] };
  /** The probe to start with. The others follow from the base's first replay. */
  readonly first: Probe;
  /** For a page that the scenario met: the index of the step that left it open. */
  readonly #metAt = new Map<Probe, number>();

  constructor(
    private readonly scenario: Scenario,
    private readonly comparison: Comparison,
    /** If given, only these pages are opened afterwards. */
    private readonly only?: Probe[],
  ) {
    const { job, flow } = scenario;
    this.first = this.#ofStep(0, flow.recording.steps[0]?.goto ?? '/', job.section);
  }

  async beginTurn(side: Side, due: Look[]): Promise<void> {
    const marks = new Map<number, string[]>();
    for (const { probe, marks: own } of due)
      if (own && probe.after?.stepIndex !== undefined) marks.set(probe.after.stepIndex, own);
    this.replays[side].push(await replayOn(this.comparison.lookers[side], this.scenario, marks));
  }

  async look(side: Side, looks: Look[], options: { isCareful: boolean; confirmsError: boolean }): Promise<Seen[]> {
    const pages = new Map(looks.flatMap((look) => this.#lookAtPage(side, look).map((own) => [look, own] as const)));
    const seen = await this.comparison.lookers[side].look([...pages.values()], { ...options, isAfterWrite: true });
    const seenOf = new Map([...pages.keys()].map((look, index) => [look, seen[index]]));
    const { steps, result } = this.#latest(side);
    const obstacle = steps.length === 0 ? result.errors[0] : 'the steps did not go as on the other version';
    return looks.map((look) => seenOf.get(look) ?? steps[look.probe.after?.stepIndex ?? -1]?.seen ?? { obstacle });
  }

  leadsOn(probe: Probe): boolean {
    return probe === this.first;
  }

  followUps(): Probe[] {
    const { job, flow, maxRoutes } = this.scenario;
    const { steps } = this.#latest('base');
    if (steps.length === 0) return [];
    const lastAction = steps.findLastIndex(({ played: { step } }) => isAction(step) && !step.reload);
    const after = this.#after(lastAction);
    if (this.only) return this.only.map((probe) => ({ ...probe, after }));

    const ofSteps = steps.map(({ path = this.first.path.base, section }, index) => this.#ofStep(index, path, section));
    const met = steps.flatMap(({ path, section }, index) => {
      if (!path || hazardOf(path)) return [];
      const probe = { ...probeOf(job, path, section), after };
      this.#metAt.set(probe, index);
      return probe;
    });
    const near = [
      ...steps.flatMap(({ path }) => path ?? []),
      ...flow.recording.steps.flatMap(({ goto }) => goto ?? []),
    ];
    const routes = routesToOpen(this.comparison.versions.head.context.config, job, near).slice(0, maxRoutes);
    const pages = [...routes.map((probe) => ({ ...probe, after })), ...distinctPlaces(met).slice(-MAX_MET_PAGES)];
    return [...ofSteps.slice(1), ...distinctPlaces(pages)];
  }

  #ofStep(stepIndex: number, path: string, section: string): Probe {
    return { ...probeOf(this.scenario.job, path, section), after: this.#after(stepIndex, stepIndex) };
  }

  #after(last: number, stepIndex?: number): Probe['after'] {
    const { job, phraseAt, wordsUpTo } = this.scenario;
    const steps = [...(job.role ? [`Sign in as ${job.section}.`] : []), ...wordsUpTo(last)];
    return { role: job.role, steps, phrase: phraseAt(stepIndex), stepIndex };
  }

  /** The look that opens the probe's page in this turn. There is none for a step, or after a replay that went wrong. */
  #lookAtPage(side: Side, look: Look): Look[] {
    const { probe } = look;
    const own = this.#latest(side);
    if (probe.after?.stepIndex !== undefined || !wentAlike(this.#latest('base'), own)) return [];
    const index = this.#metAt.get(probe);
    if (index === undefined) return [look];
    // A record that the scenario has made may get another id in each replay.
    const path = own.steps[index]?.path;
    const isSameScreen = path !== undefined && screenOf(path) === screenOf(probe.path.base);
    return isSameScreen ? [{ ...look, probe: { ...probe, path: { base: path, head: path } } }] : [];
  }

  #latest(side: Side): Replayed {
    return this.replays[side].at(-1) as Replayed;
  }
}

/** Whether two replays did the same to the data: both got to the end, or both stopped at the same step. */
export function wentAlike(one: Replayed, other: Replayed): boolean {
  const endOf = ({ steps }: Replayed): string => `${steps.length} ${steps.at(-1)?.played.error !== undefined}`;
  return one.steps.length > 0 && endOf(one) === endOf(other);
}
