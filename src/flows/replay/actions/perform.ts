import type { Page } from 'playwright-core';
import { leaveField } from '../../../browser/auth/leave-field.ts';
import { uploadDirs, uploadPath } from '../../files/step-rules.ts';
import type { Step } from '../../files/steps.ts';
import { locate } from '../locate.ts';
import type { Action } from './action.ts';
import { setChecked } from './check.ts';
import { drag } from './drag.ts';
import { fill } from './fill.ts';
import { select } from './select.ts';
import { submit } from './submit.ts';
import { upload } from './upload.ts';
import type { Effect } from './watch.ts';

/** For each action that has a quick way, the elements that can take it. */
const PLAIN = {
  click: ':not(:disabled, :disabled *, [aria-disabled=true], [aria-disabled=true] *)',
  fill: ':is(input, textarea):not([aria-hidden=true], textarea[role=textbox])',
  select: 'select',
};

/** Performs a step's action on its element. Returns the effect that is still to be confirmed. Rejects with Playwright's error. */
export async function perform(action: Action): Promise<Effect | undefined> {
  const { step, element, player, timeout } = action;
  const values = [step.value ?? []].flat();
  const [value = ''] = values;
  if (step.fill) return fill(action, value);
  if (step.select) return select(action, values);
  if (step.check || step.uncheck) return setChecked(action, Boolean(step.check));
  if (step.to) return drag(action, locate(element.page(), step.to));
  if (step.click) await click(action);
  if (step.dblclick) await element.dblclick({ timeout });
  if (step.hover) await element.hover({ timeout });
  if (step.press) await element.press(value, { timeout });
  if (step.submit) await submit(element, timeout);
  if (step.upload) {
    const dirs = uploadDirs(player.context.config, player.context.policy.dir);
    const files = values.map((name) => uploadPath(name, dirs) ?? '');
    await upload(element, files, timeout);
  }
  return undefined;
}

/**
 * Whether exactly one element matches, and it is plain (see `Action.isPlain`). This takes a single count. Playwright's
 * `evaluate` would first inject a slow library into each document.
 */
export async function isPlain(step: Step, page: Page): Promise<boolean> {
  const verb = (['click', 'fill', 'select'] as const).find((one) => step[one]);
  const target = verb && step[verb];
  if (!verb || !target) return false;
  // A match that is not plain brings its parent along, and so counts twice.
  const counted = page.locator(':scope').or(page.locator(`:scope:not(${PLAIN[verb]})`).locator('..'));
  // Counting fails if the page navigates at that moment.
  return (
    (await locate(page, target)
      .locator(counted)
      .count()
      .catch(() => 0)) === 1
  );
}

// A page may enable its button only when the last field loses the focus, as it does when a person reaches for the button.
async function click({ element, isPlain, timeout }: Action): Promise<void> {
  if (!isPlain) await element.evaluate(leaveField, undefined, { timeout });
  await element.click({ timeout });
}
