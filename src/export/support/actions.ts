import { type ElementHandle, expect, type Locator } from '@playwright/test';
import { submit } from '../../flows/replay/actions/submit.ts';
import { upload } from '../../flows/replay/actions/upload.ts';
import { controlOf, surfaceOf } from '../../flows/widgets/in-page/control-of.ts';
import { followOptions } from '../../flows/widgets/in-page/options.ts';
import { hasValue, readWidget } from '../../flows/widgets/read-widget.ts';
import { withHelpers } from '../../flows/widgets/with-helpers.ts';
import { plainText } from '../../system/plain-text.ts';
import { appears, controlsAmong } from './locators.ts';
import type { Timeout } from './retry.ts';
import { trafficOf } from './traffic.ts';

interface ControlOptions extends Timeout {
  /** The app may refuse the change, or ask about it first. */
  mayStay?: boolean;
}

const TIMEOUT = 20_000;

/** Like Playwright's own, but it also works a styled checkbox or a switch, and lets an app tick it only after saving. */
export async function setChecked(element: Locator, wanted: boolean, options: ControlOptions = {}): Promise<void> {
  const box = await waitForControl(element, options);
  const isChecked = async (): Promise<boolean | undefined> => (await readWidget(box).catch(() => {}))?.isChecked;
  if ((await isChecked()) === wanted) return;
  expect(await isChecked(), `${element} is a checkbox, a switch or a radio button`).toBeDefined();
  await clickControl(await box.evaluateHandle(controlOf));
  await trafficOf(box.page()).idle();
  // A box that has gone, as with its row, has no state.
  if (!options.mayStay) await expect.poll(isChecked, `${element} changes its state`).not.toBe(!wanted);
}

/** Like `selectOption`, but it also works a select that a script draws. */
export async function choose(element: Locator, wanted: string | string[], options: ControlOptions = {}): Promise<void> {
  const select = await waitForControl(element, options);
  const control = await select.evaluateHandle(controlOf);
  const read = () => readWidget(select).catch(() => undefined);
  const [labels, before] = [[wanted].flat(), await read()];
  const traffic = trafficOf(select.page());
  const earlierWriteAt = traffic.lastWriteAt;
  if (await control.evaluate((one) => one.matches('select'))) await control.selectOption(labels);
  else for (const label of labels) if (!before || !hasValue(before, label)) await clickOption(select, control, label);
  await traffic.idle();

  const hasTaken = async (): Promise<boolean> => {
    const now = await read();
    // A select may show a short form, such as "2 selected". It may also be a menu, which saves and then resets itself.
    const hasSaved = traffic.lastWriteAt !== earlierWriteAt;
    return !now || now.text !== before?.text || labels.every((label) => hasValue(now, label)) || hasSaved;
  };
  if (!options.mayStay) await expect.poll(hasTaken, `${element} takes ${labels}`).toBe(true);
}

/** Presses the default button of the element's form, or Enter if that button does not show. */
export async function submitForm(element: Locator, { timeout = TIMEOUT }: Timeout = {}): Promise<void> {
  await submit(await waitForControl(element, { timeout }), timeout);
}

/** Gives the files to a file input, which may be hidden, or to the file chooser that the element opens. */
export async function uploadFiles(element: Locator, files: string | string[], { timeout = TIMEOUT }: Timeout = {}) {
  await trafficOf(element.page()).beforeAction();
  await appears(element, { timeout, orHidden: true });
  await upload((await element.count()) > 0 ? element : element.filter({ visible: false }), [files].flat(), timeout);
}

async function waitForControl(element: Locator, { timeout = TIMEOUT }: Timeout): Promise<Locator> {
  await trafficOf(element.page()).beforeAction();
  const count = async (): Promise<number> => (await controlsAmong(element)).count();
  await expect.poll(() => count().catch(() => 0), { message: `One element matches ${element}`, timeout }).toBe(1);
  return controlsAmong(element);
}

async function clickControl(control: ElementHandle<Element>): Promise<void> {
  await (await control.evaluateHandle(surfaceOf)).click();
}

/** Opens the list, and looks among the drawn options. Failing that, it searches, or scrolls the list. */
async function clickOption(select: Locator, control: ElementHandle<Element>, label: string): Promise<void> {
  const options = await control.evaluateHandle(withHelpers(followOptions, [plainText]));
  const find = async () => (await options.evaluateHandle((list, text) => list.find(text), label)).asElement();
  if (!(await options.evaluate((list) => list.isOpen()))) await clickControl(control);
  await trafficOf(select.page()).idle();
  if (!(await find())) {
    const search = (await options.evaluateHandle((list) => list.searchField())).asElement();
    await search?.fill('');
    await search?.type(label);
  }
  await expect(async () => {
    while (!(await find()) && (await options.evaluate((list) => list.scrollOn())));
    expect(await find(), `${select} has the option ${label}`).toBeTruthy();
  }).toPass({ timeout: 10_000 });
  await clickControl((await find()) as ElementHandle<Element>);
  await trafficOf(select.page()).idle();
  // Escape in a closed select would close the dialog around it.
  if (await options.evaluate((list) => list.isExpanded()).catch(() => false))
    await select.page().keyboard.press('Escape');
}
