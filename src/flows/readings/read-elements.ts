import type { Locator } from 'playwright-core';
import type { Dom } from '../../browser/view/dom.ts';
import { readEach } from '../../browser/view/read-page.ts';
import { plainText } from '../../system/plain-text.ts';
import { filledIn } from '../files/placeholders.ts';
import type { Step } from '../files/steps.ts';
import type { Player } from '../replay/player.ts';
import { WIDGET_HELPERS, widgetOf } from '../widgets/in-page/widget-of.ts';
import { readThroughList } from '../widgets/virtual-lists.ts';
import { withHelpers } from '../widgets/with-helpers.ts';
import { partsOf, type Reading } from './reading.ts';

/**
 * What the elements show, narrowed to the step's `pattern`. An element that shows nothing is left out. `step` is as it
 * was written, since the name in its pattern must not be filled in.
 */
export async function readElements(elements: Locator, step: Step, unique: string): Promise<Reading[]> {
  return narrowed(await readEach(elements, readInPage), step, unique);
}

/** Like `readElements`, with the rows that a virtual list has not drawn. Undefined if the target is in no such list. */
export async function readWholeList(step: Step, player: Player): Promise<Reading[] | 'unfinished' | undefined> {
  const target = step.target && filledIn(step.target, player);
  const all = target && (await readThroughList(target, player, (drawn) => readEach(drawn, readInPage)));
  return Array.isArray(all) ? narrowed(all, step, player.unique) : all;
}

function narrowed(all: Reading[], { pattern, remember, of }: Step, unique: string): Reading[] {
  const readings = all.filter(({ text }) => text);
  return pattern ? partsOf(readings, filledIn(pattern, { unique }), remember ?? of ?? '') : readings;
}

// Runs inside the page. A password field shows only dots, so it has nothing to read.
function readingOf(dom: Dom, element: Element): Reading {
  const language = element.closest('[lang]')?.getAttribute('lang') || document.documentElement.lang;
  const widget = widgetOf(element);
  // A row may have a state too, as an option does. Its text says more.
  if (widget.kind === 'other' || element.matches('[role=option], [role^=menuitem], [role=treeitem], [aria-pressed]')) {
    const lines = ((element as HTMLElement).innerText ?? element.textContent).split('\n').map(plainText);
    return { text: dom.textOf(element), lines: lines.filter(Boolean), language };
  }
  const text = widget.isPassword ? '' : plainText(widget.kind === 'box' ? `${widget.isChecked}` : widget.text);
  // A number field's value has a decimal point in every language.
  return { text, lines: [text], language: element.matches('[type=number], [type=range]') ? 'en' : language };
}
const readInPage = withHelpers(readingOf, WIDGET_HELPERS);
