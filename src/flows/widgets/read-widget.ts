import type { Locator } from 'playwright-core';
import { plainText } from '../../system/plain-text.ts';
import { controlOf } from './in-page/control-of.ts';
import { WIDGET_HELPERS, type Widget, widgetOf } from './in-page/widget-of.ts';
import { withHelpers } from './with-helpers.ts';

const readInPage = withHelpers((elements: Element[]): Widget[] => {
  return elements.map((element) => {
    const widget = widgetOf(controlOf(element));
    // A wrapper also has the value that it shows itself.
    return controlOf(element) === element ? widget : { ...widget, values: [...widget.values, element.textContent] };
  });
}, WIDGET_HELPERS);

/** Reads the field, select, editor or checkbox that the first match is, or wraps. */
export async function readWidget(element: Locator): Promise<Widget | undefined> {
  return (await element.evaluateAll(readInPage))[0];
}

/** Whether the widget has exactly this value. A select has the label and the value of each chosen option. */
export function hasValue({ kind, text, values }: Widget, wanted: string): boolean {
  if ([text, ...values].includes(wanted)) return true;
  // What is read from the screen has the page's own spacing.
  return kind !== 'field' && kind !== 'other' && [text, ...values].map(plainText).includes(plainText(wanted));
}
