import type { Page } from 'playwright-core';
import { Refusal } from '../../agent/tool.ts';
import { gateTabs } from '../../browser/gate/gate.ts';
import type { Rule } from '../../browser/gate/rules.ts';
import type { Config } from '../../config/resolve.ts';
import { isOnOtherSite } from '../../config/test-data.ts';
import { cut, oneLine } from '../../system/text.ts';
import { waitLimitsFor } from '../clean-up/clean-up.ts';
import { Cleaner } from '../clean-up/cleaner.ts';
import type { FlowContext } from '../context.ts';
import { looksForOwnData, opensHarmfulAddress } from '../files/clean-up-rules.ts';
import { describeTarget, quoted } from '../files/describe.ts';
import { newUnique } from '../files/placeholders.ts';
import type { Step } from '../files/steps.ts';
import { isAction, MAX_STEPS, targetOf } from '../files/steps.ts';
import type { Reading } from '../readings/reading.ts';
import { type PlayedStep, playStep } from '../replay/play-step.ts';
import type { Player } from '../replay/player.ts';
import { openPlayer } from '../replay/replay.ts';

/** How long to wait after an action for a popup or a download that it may have caused. */
const SIDE_EFFECT_WAIT = 150;

/** A recording in progress: the steps that claude has played so far, and the browser session that they ran in. */
export class Draft implements AsyncDisposable {
  readonly steps: Step[] = [];
  readonly afterwards: Step[] = [];
  /** True once the clean-up found nothing to remove. Its steps up to the next `goto` are then recorded without being played. */
  isCleanUpUntried = false;
  #cleaner?: Cleaner;
  #refusedOrigin?: string;

  private constructor(readonly player: Player) {}

  /** Opens a new browser session and plays the `first` steps, up to the first one that fails. */
  static async open(context: FlowContext, first: Step[]): Promise<Draft> {
    const { store, config } = context;
    const unique = newUnique();
    const draft = new Draft(await openPlayer(context, first, unique, {}));
    try {
      const { tab, waits } = draft.player;
      await waits.answered(keepOnApp(tab.page, config, (origin) => (draft.#refusedOrigin = origin)));
      store.addLeftover(unique, config.appUrl);
      for (const step of first) {
        if ((await draft.#play(step)).error && draft.steps.length > 0) break;
        draft.steps.push(step);
      }
      return draft;
    } catch (error) {
      await draft[Symbol.asyncDispose]();
      throw error;
    }
  }

  /** Plays a step and keeps it. Returns remarks for claude. Throws a `Refusal` if it did not work. */
  async add(step: Step): Promise<string[]> {
    if (this.steps.length >= MAX_STEPS) throw new Refusal(`A flow can have ${MAX_STEPS} steps at most.`);
    await this.#cleaner?.liftGate();
    // If the flow has only one "Expect" item, link the step to it, so that claude need not send `for`.
    const [only, other] = this.player.context.flow.text?.items.filter(({ kind }) => kind === 'expect') ?? [];
    if (step.expect && only && !other) step.for ??= only.number;
    const remarks = await this.#keep(step, () => this.#play(step));
    if (step.remember) remarks.push(describeKept(this.player.remembered.get(step.remember) ?? [], this.player));
    // If claude's first step is a goto, the runner's opening goto is not needed.
    const servesOtherItem = (this.steps[0]?.for ?? step.for) !== step.for;
    if (step.goto && this.steps.length === 1 && !servesOtherItem && this.steps.pop())
      remarks.push('This step replaces the opening goto.');
    this.steps.push(step);
    return remarks;
  }

  async addToCleanUp(step: Step): Promise<string[]> {
    const { player } = this;
    if (this.afterwards.length >= MAX_STEPS) throw new Refusal(`A clean-up can have ${MAX_STEPS} steps at most.`);
    if (this.afterwards.length === 0) player.beginCleanUp();
    // Another page may have a second record of the flow's.
    if (step.goto && !opensHarmfulAddress(step, false)) this.isCleanUpUntried = false;
    const remarks = this.isCleanUpUntried ? [] : await this.#keep(step, () => this.#playInCleanUp(step));
    this.afterwards.push(step);
    return this.isCleanUpUntried
      ? ['This clean-up step was not run, because there is nothing to remove now. The proof will run it.']
      : remarks;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.player[Symbol.asyncDispose]();
  }

  /** Plays a step. In a criterion, a page's 4xx is marked as expected: criteria often test that access is denied. */
  async #play(step: Step): Promise<PlayedStep> {
    const { player } = this;
    if (!isAction(step) || step.refused || !player.context.policy.criteriaOf) return playStep(step, player);
    step.refused = true;
    const played = await playStep(step, player);
    const isRefusedPage = played.hasLoaded && played.writes.length === 0 && player.writes.pageStatus >= 400;
    if (!isRefusedPage) delete step.refused;
    return played;
  }

  async #playInCleanUp(step: Step): Promise<PlayedStep> {
    // Finding nothing is only acceptable if the flow's own steps may have removed the record.
    const mayBeGone = this.steps.some(({ expect }) => expect === 'absent' || expect === 'count');
    this.#cleaner ??= new Cleaner(
      this.player,
      this.steps,
      waitLimitsFor(mayBeGone ? 'unlikely' : 'possible', this.player),
    );
    const played = await this.#cleaner.play(step);
    if (played.status !== 'skipped' || !looksForOwnData(step)) return played;
    this.isCleanUpUntried = mayBeGone;
    if (this.isCleanUpUntried) return played;
    throw new Refusal(
      `The step found no record with {unique}${step.goto ? '' : ` when it looked for ${describeTarget(targetOf(step))}`}.`,
    );
  }

  async #keep(step: Step, play: () => Promise<PlayedStep>): Promise<string[]> {
    const { player } = this;
    const { page } = player.tab;
    this.#refusedOrigin = undefined;
    const { error, effects } = await play();
    if (isAction(step) && !step.fill) await player.waits.forPage(SIDE_EFFECT_WAIT);
    const { popup, download, dialog } = effects;
    const said =
      dialog && `The browser's ${dialog.type} dialog said ${quoted(cut(oneLine(player.masked(dialog.message)), 200))}.`;

    const elsewhere = this.#refusedOrigin ?? (popup && foreignOriginOf(popup.page.url(), player));
    if (elsewhere) await popup?.page.close();
    if (elsewhere) throw new Refusal(`The step leads to ${elsewhere}, which is not the app. Stay on the app.`);
    if (error) throw new Refusal(cut(error.message, 800));
    if (dialog && !dialog.wasExpected)
      throw new Refusal(`${said} It was dismissed. Send the step again with "dialog": "accept" or "dismiss".`);

    if (popup && !step.opens) player.tabs.enter(popup);
    if (popup) await player.waits.forPage(SIDE_EFFECT_WAIT);
    Object.assign(step, popup && { opens: true }, page.isClosed() && { closes: true }, download && { download: true });
    return [said, download && `This step downloads ${quoted(player.masked(download.suggestedFilename()))}.`].flatMap(
      (remark) => remark || [],
    );
  }
}

function describeKept(readings: Reading[], player: Player): string {
  const first = quoted(cut(player.masked(readings[0]?.text ?? ''), 200));
  return readings.length === 1
    ? `It reads ${first}.`
    : `It has ${readings.length} matches, and the first reads ${first}.`;
}

function foreignOriginOf(url: string, { context }: Player): string | undefined {
  return isOnOtherSite(url, context.config) ? new URL(url).origin : undefined;
}

/** Keeps the tabs of a page's context from leaving the app's origins. `onRefused` gets the origin that was blocked. */
async function keepOnApp(page: Page, config: Config, onRefused: (origin: string) => void): Promise<void> {
  const refuseOtherSites: Rule = ({ url }) => {
    if (!isOnOtherSite(url, config)) return undefined;
    onRefused(new URL(url).origin);
    return { kind: 'abort' };
  };
  await gateTabs(page, [refuseOtherSites]);
}
