import type { Locator } from 'playwright-core';
import { leaveField } from '../../browser/auth/leave-field.ts';
import { uploadPath } from '../files/step-rules.ts';
import type { Step } from '../files/steps.ts';
import { drag } from './drag.ts';
import { locate } from './locate.ts';

/** Does a step's action to its one element. Rejects with Playwright's error. */
export async function perform(step: Step, element: Locator, uploadDirs: string[], timeout: number): Promise<void> {
  const options = { timeout };
  const values = [step.value ?? []].flat();
  const [value = ''] = values;
  if (step.click) await click(element, timeout);
  if (step.dblclick) await element.dblclick(options);
  if (step.hover) await element.hover(options);
  if (step.check || step.uncheck) await setChecked(element, Boolean(step.check), timeout);
  if (step.to) await drag(element, locate(element.page(), step.to), timeout);
  if (step.fill) await fill(element, value, timeout);
  if (step.select) await element.selectOption(values, options);
  if (step.press) await element.press(value, options);
  if (step.upload)
    await upload(
      element,
      values.map((name) => uploadPath(name, uploadDirs) ?? ''),
      timeout,
    );
}

/** Why an action failed, from the log in Playwright's message. */
export function reasonIn(message: string): string {
  const [first = ''] = message.split('\n');
  const cover = [...message.matchAll(/- (<.{1,120}?>).* intercepts pointer events/g)].at(-1)?.[1];
  const state = [...message.matchAll(/- element is (not \w+|outside of the viewport)/g)].at(-1)?.[1];
  if (cover) return `${cover} lies over it`;
  if (state) return `it is ${state}`;
  if (message.includes('did not find some options')) return 'it has no such option';
  return first.replace(/^(\w+\.)?\w+: (Error: )?/, '').replace(/\.$/, '');
}

// A page may enable its button only on a key event, which Playwright's fill does not fire. Shift changes no text.
async function fill(field: Locator, value: string, timeout: number): Promise<void> {
  await field.fill(value, { timeout });
  await field.page().keyboard.press('Shift');
}

// A page may enable its button only once the last field is left, as it is when a person goes to click.
async function click(element: Locator, timeout: number): Promise<void> {
  const isDisabled = ([target]: Element[]): boolean => Boolean(target?.closest(':disabled, [aria-disabled=true]'));
  // It fails if the page is replaced just then.
  if (await element.evaluateAll(isDisabled).catch(() => false))
    await element.evaluate(leaveField, undefined, { timeout });
  await element.click({ timeout });
}

// A styled box is often drawn by its label, which then lies over it. And an app may tick it only once it has saved.
async function setChecked(box: Locator, wanted: boolean, timeout: number): Promise<void> {
  if ((await box.isChecked({ timeout })) === wanted) return;
  const label = await box.evaluateHandle(labelInFront, undefined, { timeout });
  await (label.asElement() ?? box).click({ timeout });
}

// Runs inside the page.
function labelInFront(box: Element): Element | undefined {
  box.scrollIntoView({ block: 'center', behavior: 'instant' });
  const { left, top, width, height } = box.getBoundingClientRect();
  const front = (box.getRootNode() as Document).elementFromPoint(left + width / 2, top + height / 2);
  return front === box ? undefined : [...((box as HTMLInputElement).labels ?? [])].find((one) => one.checkVisibility());
}

async function upload(element: Locator, files: string[], timeout: number): Promise<void> {
  const isInput = await element.evaluate((one) => one.matches('input[type=file]'), undefined, { timeout });
  if (isInput) return element.setInputFiles(files, { timeout });
  const [chooser] = await Promise.all([
    element.page().waitForEvent('filechooser', { timeout }),
    element.click({ timeout }),
  ]);
  await chooser.setFiles(files, { timeout });
}
