import type { Locator } from 'playwright-core';
import { leaveField } from '../../browser/auth/leave-field.ts';
import { hasDevTools } from '../../browser/page/tab.ts';
import { uploadPath } from '../files/step-rules.ts';
import type { Step } from '../files/steps.ts';
import { locate } from './locate.ts';

/** Performs a step's action on its element. Rejects with Playwright's error. */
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
  if (step.submit) await submit(element, timeout);
  if (step.upload)
    await upload(
      element,
      values.map((name) => uploadPath(name, uploadDirs) ?? ''),
      timeout,
    );
}

/** Extracts a short reason, such as "it is not enabled", from the call log in Playwright's error message. */
export function reasonIn(message: string): string {
  const [first = ''] = message.split('\n');
  const cover = [...message.matchAll(/- (<.{1,120}?>).* intercepts pointer events/g)].at(-1)?.[1];
  const state = [...message.matchAll(/- element is (not \w+|outside of the viewport)/g)].at(-1)?.[1];
  if (cover) return `it is covered by ${cover}`;
  if (state) return `it is ${state}`;
  if (message.includes('did not find some options')) return 'it has no such option';
  return first.replace(/^(\w+\.)?\w+: (Error: )?/, '').replace(/\.$/, '');
}

// A page may enable its button only on a key event, which Playwright's fill does not fire. Pressing Shift fires one, and changes no text.
async function fill(field: Locator, value: string, timeout: number): Promise<void> {
  await field.fill(value, { timeout });
  await field.page().keyboard.press('Shift');
}

// A page may enable its button only when the last field loses the focus, as it does when a person reaches for the button.
async function click(element: Locator, timeout: number): Promise<void> {
  const isDisabled = ([target]: Element[]): boolean => Boolean(target?.closest(':disabled, [aria-disabled=true]'));
  // The check fails if the page navigates at that moment.
  if (await element.evaluateAll(isDisabled).catch(() => false))
    await element.evaluate(leaveField, undefined, { timeout });
  await element.click({ timeout });
}

/** Presses the button that Enter would press in the element's form. If that button does not show, presses Enter. */
async function submit(element: Locator, timeout: number): Promise<void> {
  const button = (await element.evaluateHandle(defaultButtonOf, undefined, { timeout })).asElement();
  if (!(await button?.isVisible())) return element.press('Enter', { timeout });
  await element.evaluate(leaveField, undefined, { timeout });
  await button?.click({ timeout });
}

// Runs inside the page. Throws where Enter would do nothing either.
function defaultButtonOf(element: Element): Element | undefined {
  const form = (element as HTMLInputElement).form ?? element.closest('form');
  if (!form) throw new Error('it is in no form');
  const controls = (form.getRootNode() as Document).querySelectorAll<HTMLInputElement>('button, input');
  const own = [...controls].filter((control) => control.form === form);
  const button = own.find(({ type }) => type === 'submit' || type === 'image');
  const typed = own.filter(
    ({ type }) => !/^(hidden|checkbox|radio|file|range|color|button|reset|submit|image)$/.test(type),
  );
  const takesEnter = typed.includes(element as HTMLInputElement) && (button || typed.length === 1);
  if (!button?.checkVisibility() && !takesEnter) throw new Error('its form shows no submit button');
  return button;
}

// Not Playwright's `check`: a styled checkbox is often covered by its label, and an app may tick it only after saving.
async function setChecked(box: Locator, wanted: boolean, timeout: number): Promise<void> {
  if ((await box.isChecked({ timeout })) === wanted) return;
  const label = await box.evaluateHandle(labelInFront, undefined, { timeout });
  await (label.asElement() ?? box).click({ timeout });
}

// Runs inside the page. Returns the checkbox's visible label if something covers the checkbox.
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

/** In Firefox the mouse that Playwright moves starts no HTML drag and drop, so the drag events are dispatched directly. */
async function drag(element: Locator, target: Locator, timeout: number): Promise<void> {
  const isNative =
    !hasDevTools(element.page()) &&
    (await element.evaluate((one) => one.closest('[draggable=true]') !== null, undefined, { timeout }));
  if (!isNative) return element.dragTo(target, { timeout, steps: 5 });
  // Hovering waits until nothing covers either element, as a real drag would.
  await element.hover({ timeout });
  await target.hover({ timeout });
  await target.evaluate(dropFrom, await element.elementHandle({ timeout }), { timeout });
}

// Runs inside the page. Dispatches the HTML drag-and-drop events that drag `grabbed` onto `target`.
async function dropFrom(target: Element, grabbed: Element | null): Promise<void> {
  const source = grabbed?.closest('[draggable=true]') ?? target;
  const dataTransfer = new DataTransfer();
  const isPrevented = async (element: Element, type: string): Promise<boolean> => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const place = { clientX: x + width / 2, clientY: y + height / 2 };
    const event = new DragEvent(type, { ...place, bubbles: true, cancelable: true, composed: true });
    // If `dataTransfer` were passed to the constructor, Firefox would give each event a read-only copy.
    element.dispatchEvent(Object.defineProperty(event, 'dataTransfer', { value: dataTransfer }));
    await new Promise((resolve) => setTimeout(resolve, 20));
    return event.defaultPrevented;
  };
  if (await isPrevented(source, 'dragstart')) return;
  await isPrevented(target, 'dragenter');
  // A target accepts a drop by calling `preventDefault` on `dragover`.
  await isPrevented(target, (await isPrevented(target, 'dragover')) ? 'drop' : 'dragleave');
  await isPrevented(source, 'dragend');
}
