import { gateBriefly } from '../../browser/gate/gate.ts';
import type { LiftableGate, Rule } from '../../browser/gate/rules.ts';
import { looksForOwnData, opensHarmfulAddress, picksOwnData } from '../files/clean-up-rules.ts';
import { filledIn, usesUnique } from '../files/placeholders.ts';
import type { Step } from '../files/steps.ts';
import { isNavigation, targetOf } from '../files/steps.ts';
import { waitForElement } from '../replay/play-action.ts';
import { type PlayedStep, playStep, timeoutOf, unplayed } from '../replay/play-step.ts';
import type { Player } from '../replay/player.ts';
import { mustBlock, REFUSALS, refusalOf, whyRefused } from './guard.ts';
import type { Surroundings } from './in-page/surroundings.ts';
import { inspect } from './inspect.ts';
import { type WaitLimits, waitForOwnData } from './own-data.ts';
import { type CleanUpHistory, historyAfter, type Ownership, ownershipOf } from './ownership.ts';

/** A clean-up step that acted on data that the flow created, with what the page showed at the time. */
export interface OwnStep {
  step: Step;
  seen: Surroundings;
  /** The text of each row in the list that contains the step's element. */
  rows: string[];
  /** How long the step waited for its element to appear. */
  waitedMs: number;
}

/** Plays the steps of a clean-up, and lets none of them change data that the flow did not create. */
export class Cleaner implements AsyncDisposable {
  readonly ownSteps: OwnStep[] = [];
  /** Whether the page of the latest action showed `{unique}`. */
  sawOwnData = false;
  #history: CleanUpHistory = {};
  /** Whether a step has selected the record that the flow created. From then on, a missing element is a failure. */
  #hasPicked = false;
  /** The request filter that blocks a read-only step's writes. It stays on until the next step, for late writes. */
  #gate?: LiftableGate;

  /** `steps` are the flow's main steps. Their typed values are the names of the flow's records. */
  constructor(
    private readonly player: Player,
    private readonly steps: Step[],
    private readonly waitLimits: WaitLimits,
  ) {}

  /**
   * Plays one clean-up step. It is `skipped` if it does not find the flow's data. `later` holds the remaining steps,
   * and is undefined while claude is still recording.
   */
  async play(step: Step, later?: Step[]): Promise<PlayedStep> {
    const { player } = this;
    const startedAt = Date.now();
    const mayFindNothing = looksForOwnData(step) && !this.#hasPicked;
    if (mayFindNothing && !(await waitForOwnData(step, player, this.waitLimits))) return unplayed(step, player);
    if (!step.expect && targetOf(step)) return this.#act(step, later?.some(looksForOwnData) ?? true, startedAt);
    // While claude records, a page such as /trash may be opened once a step has moved the flow's record there.
    if (opensHarmfulAddress(step, later?.some(looksForOwnData) ?? this.ownSteps.length > 0))
      return unplayed(step, player, refusalOf(step, REFUSALS.address));

    if (!step.expect) await this.liftGate();
    const expectedErrors = player.log.expectedErrors.length;
    const played = await playStep(step, player, mayFindNothing && step.expect ? this.waitLimits.atMost : undefined);
    if (step.goto || step.run) this.#hasPicked = false;
    if (isNavigation(step) || step.run) this.#history = {};
    if (step.expect && picksOwnData(step) && !played.error) this.#history.hasSeenUniqueInField = true;
    const isGone = step.goto ? player.log.expectedErrors.length > expectedErrors : played.error !== undefined;
    return mayFindNothing && isGone ? unplayed(step, player) : played;
  }

  /** Whether the step's element exists and belongs to the flow's own data. The step is not played. */
  async findsOwn(step: Step): Promise<boolean> {
    const target = targetOf(step) ?? {};
    if (await waitForElement(target, step, this.player, this.waitLimits.atLeast)) return false;
    return (await this.#judge(step))?.ownership.owner === 'own';
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.liftGate();
  }

  async #act(step: Step, picksOwnDataLater: boolean, startedAt: number): Promise<PlayedStep> {
    const { player } = this;
    const missing = await waitForElement(targetOf(step) ?? {}, step, player, timeoutOf(step));
    if (missing) return unplayed(step, player, step.optional && missing.kind === 'missing' ? undefined : missing);
    const waitedMs = Date.now() - startedAt;
    const judged = await this.#judge(step);
    if (!judged)
      return unplayed(step, player, refusalOf(step, 'the element disappeared while the runner was checking it'));
    const { seen, ownership, rows } = judged;
    this.sawOwnData = seen.page.mentionsUnique;
    const reason = whyRefused(step, seen, ownership, picksOwnDataLater);
    if (reason) return unplayed(step, player, step.optional && !this.#hasPicked ? undefined : refusalOf(step, reason));

    await this.liftGate();
    let wasBlocked = false;
    if (ownership.owner !== 'own') {
      const rule: Rule = (request) => {
        const isBlocked = mustBlock(request, seen, player);
        wasBlocked ||= isBlocked;
        return isBlocked ? { kind: 'abort' } : undefined;
      };
      this.#gate = await gateBriefly(player.browserContext, [rule]);
    }
    const played = await playStep(step, player);
    // Closing an optional banner may send a write. The clean-up can go on although it was blocked.
    if (wasBlocked && !step.optional) return unplayed(step, player, refusalOf(step, REFUSALS.notPicked));
    if (played.status !== 'passed') return played;

    const hasWritten = played.writes.length > 0;
    this.#history = historyAfter(step, { seen, ownership, hasWritten }, this.#history);
    this.#hasPicked = !hasWritten && (this.#hasPicked || picksOwnData(step));
    if (ownership.owner === 'own' && !step.hover) this.ownSteps.push({ step, seen, rows, waitedMs });
    return played;
  }

  async #judge(step: Step): Promise<{ seen: Surroundings; rows: string[]; ownership: Ownership } | undefined> {
    const { player } = this;
    const typed = this.steps.flatMap(({ fill, value }) => (fill && usesUnique(value) ? `${value}` : []));
    const names = [player.unique, ...filledIn(typed, player)];
    const found = await inspect(step, player, { names, hasTypedSearch: this.#history.hasTypedSearch === true });
    return found && { ...found, ownership: ownershipOf(step, found.seen, this.#history, player.unique) };
  }

  /** Lets the page send writes again. */
  async liftGate(): Promise<void> {
    await this.#gate?.lift();
    this.#gate = undefined;
  }
}
