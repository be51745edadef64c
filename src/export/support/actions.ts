import { expect, type Locator } from '@playwright/test';
import { defaultButtonOf, labelInFront } from '../../flows/replay/actions.ts';
import { appears } from './locators.ts';
import type { Timeout } from './retry.ts';

/** Like Playwright's own, but it clicks the label of a styled checkbox, and lets an app tick the box only after saving. */
export async function setChecked(box: Locator, wanted: boolean, options?: Timeout): Promise<void> {
  await expect(box).toBeEnabled(options);
  if ((await box.isChecked()) === wanted) return;
  const label = await box.evaluateHandle(labelInFront);
  await (label.asElement() ?? box).click(options);
}

/** Presses the default button of the element's form, or Enter if that button does not show. */
export async function submit(element: Locator, options?: Timeout): Promise<void> {
  await expect(element).toBeVisible(options);
  const button = (await element.evaluateHandle(defaultButtonOf)).asElement();
  await ((await button?.isVisible()) ? button?.click(options) : element.press('Enter', options));
}

/** Gives the files to a file input, which may be hidden, or to the file chooser that the element opens. */
export async function upload(element: Locator, files: string | string[], { timeout = 20_000 }: Timeout = {}) {
  await appears(element, { timeout, orHidden: true });
  const target = (await element.count()) > 0 ? element : element.filter({ visible: false });
  if (await target.evaluate((one) => one.matches('input[type=file]'))) return target.setInputFiles(files);
  const [chooser] = await Promise.all([element.page().waitForEvent('filechooser'), target.click()]);
  await chooser.setFiles(files);
}
