import type { Locator } from 'playwright-core';
import { leaveField } from '../../../browser/auth/leave-field.ts';

/** Presses the button that Enter would press in the element's form. If that button does not show, presses Enter. */
export async function submit(element: Locator, timeout: number): Promise<void> {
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
