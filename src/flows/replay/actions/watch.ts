import type { ElementHandle } from 'playwright-core';
import { ACTIVITY } from '../../../browser/page/activity.ts';
import { isDataRequest } from '../../../browser/page/requests.ts';
import { controlOf, surfaceOf } from '../../widgets/in-page/control-of.ts';
import { type Snapshot, snapshotOf } from '../../widgets/in-page/snapshot-of.ts';
import { WIDGET_HELPERS } from '../../widgets/in-page/widget-of.ts';
import { withHelpers } from '../../widgets/with-helpers.ts';
import type { Action } from './action.ts';

export type Handle = ElementHandle<Element>;

/** The result that an action should have. */
export interface Effect {
  watch: Watch;
  /** A phrase such as "it is still unchecked". Undefined once the action has worked. */
  whatIsWrong(now: Snapshot): string | undefined | Promise<string | undefined>;
  /** Whether the element works, and has only turned down this input. */
  isFilter?(): Promise<boolean>;
}

const readSnapshot = withHelpers(snapshotOf, WIDGET_HELPERS);

/** Follows an action's element and its page from before the action, to tell what the action has changed. */
export class Watch {
  #control?: Handle;
  #before?: Snapshot;
  readonly #pages: number;
  readonly #requests: number;

  /** Makes no call into the page. */
  constructor(private readonly action: Action) {
    this.#pages = action.player.writes.pages;
    this.#requests = action.player.tab.requests.length;
  }

  /** Reads the control that the action's element is or wraps. With `isWhole`, reads the element itself. */
  async begin({ isWhole = false } = {}): Promise<{ control: Handle; before: Snapshot }> {
    const { element, timeout, player } = this.action;
    const control: Handle = await element.evaluateHandle(isWhole ? (one) => one : controlOf, undefined, { timeout });
    const before = await player.waits.answered(control.evaluate(readSnapshot, undefined));
    if (!before) throw new Error('it disappeared');
    [this.#control, this.#before] = [control, before];
    return { control, before };
  }

  /** Like `begin`, but after an edit, from the page's own note of it. Undefined if the field has gone. */
  async beginAfterEdit(): Promise<{ control: Handle; before: Snapshot } | undefined> {
    const { element, player } = this.action;
    const page = element.page();
    const read = async (): Promise<{ control: Handle; before: Snapshot } | undefined> => {
      const control = (await page.evaluateHandle(`${ACTIVITY}?.lastEdit()?.field`)).asElement() as Handle | null;
      const [text, pageText] = await page.evaluate<string[]>(
        `[${ACTIVITY}.lastEdit().value, ${ACTIVITY}.lastEdit().pageText]`,
      );
      const now = await control?.evaluate(readSnapshot, pageText);
      return control && now ? { control, before: { ...now, text: text ?? '' } } : undefined;
    };
    const found = await player.waits.answered(read().catch(() => undefined));
    [this.#control, this.#before] = [found?.control, found?.before];
    return found;
  }

  /** The control as it is now. Undefined if it has gone, as after a navigation, or when its row has been removed. */
  async now(): Promise<Snapshot | undefined> {
    const { element, player } = this.action;
    if (player.writes.pages > this.#pages || element.page().isClosed()) return undefined;
    const read = async (): Promise<Snapshot | undefined> => {
      const same = await this.#control?.evaluate(readSnapshot, undefined);
      if (same) return same;
      // The page may have drawn the control again. Another row's control may also match now.
      const [match, other] = (await element.elementHandles()) as Handle[];
      const again = other
        ? undefined
        : await (await match?.evaluateHandle(controlOf))?.evaluate(readSnapshot, undefined);
      return again?.row === this.#before?.row ? again : undefined;
    };
    return player.waits.answered(read().catch(() => undefined));
  }

  /** Whether the page has sent a request, opened something or changed its text since the action began. */
  hasAnswered(now: Snapshot): boolean {
    const requests = this.action.player.tab.requests.slice(this.#requests);
    const hasOpened = this.asksFirst(now) || this.action.player.tabs.effects.dialog !== undefined;
    return requests.some(isDataRequest) || hasOpened || now.pageText !== this.#before?.pageText;
  }

  /** Whether the page has opened a dialog or the like, in which a later step can go on with the action. */
  asksFirst(now: Snapshot): boolean {
    const { popup, download, dialog } = this.action.player.tabs.effects;
    const isDismissed = dialog?.type === 'confirm' && this.action.step.dialog === 'dismiss';
    return Boolean(popup ?? download) || isDismissed || now.buttons > (this.#before?.buttons ?? 0);
  }
}

/** Clicks where a person would, to use the control. */
export async function clickControl(control: Handle, timeout: number): Promise<void> {
  await (await control.evaluateHandle(surfaceOf)).click({ timeout });
}
