import { setTimeout as sleep } from 'node:timers/promises';
import type { FrameLocator, Locator, Page } from '@playwright/test';
import { containing, LABEL_ENDINGS, shownAmong } from '../../flows/replay/locate.ts';
import { trafficOf } from './traffic.ts';

/** Like `getByLabel`, but the label may end in ":" or "*", and may have its select inside it. */
export function byLabel(scope: Page | Locator | FrameLocator, label: string): Locator {
  const select = scope.getByRole('combobox', { name: label, exact: true });
  return LABEL_ENDINGS.reduce((any, ending) => any.or(scope.getByLabel(label + ending, { exact: true })), select);
}

/** A form's control by its `name` attribute. A form, or a component around the control, may have the same name. */
export function byName(scope: Page | Locator | FrameLocator, name: string): Locator {
  return scope.locator(`:is(input, select, textarea, button)[name=${JSON.stringify(name)}]`);
}

/** Like `filter({ hasText })`, but a number matches only whole: 30 is not in 130. */
export const withText = containing;

/** The visible matches, or else those with no size of their own, such as the input of a styled checkbox. */
export async function controlsAmong(elements: Locator): Promise<Locator> {
  return (await elements.count()) > 0 ? elements : shownAmong(elements, { label: 'any' }).filter({ visible: false });
}

/** Whether the element shows up in time. */
export async function appears(element: Locator, { timeout = 1000, orHidden = false } = {}): Promise<boolean> {
  await trafficOf(element.page()).idle();
  for (const deadline = Date.now() + timeout; ; await sleep(50)) {
    // Counting throws if the page navigates just then.
    if ((await element.count().catch(() => 0)) > 0) return true;
    if (
      orHidden &&
      (await element
        .filter({ visible: false })
        .count()
        .catch(() => 0)) > 0
    )
      return true;
    if (Date.now() >= deadline) return false;
  }
}
