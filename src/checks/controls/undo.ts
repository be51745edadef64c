// Loading the page again is most of what a press costs. It is not needed if a menu or a dialog can simply be closed.

import { isIn, type PageModel } from '../../browser/view/page-model.ts';
import { readPageModel } from '../../browser/view/read-page.ts';
import type { Visit } from '../../browser/visit.ts';

/** How long a menu or a dialog may take to close. */
const CLOSING = { quiet: 200, atMost: 200 };

/**
 * Call this before a press. The returned function undoes the press as a person would, and says whether the page is again
 * as it was `before`. `collapse` closes an expander. A press that changed nothing visible does not count as undone, since
 * it may have changed something that is not visible.
 */
export function prepareUndo(
  before: PageModel,
  visit: Visit,
  collapse?: () => Promise<unknown>,
): (pressed: PageModel) => Promise<boolean> {
  const eventsBefore = eventCount(visit);
  const isQuiet = (): boolean => !visit.guard?.held.size && eventCount(visit) === eventsBefore;
  const isAsBefore = (model: PageModel): boolean => stateOf(model) === stateOf(before);
  return async (pressed) => {
    if (!isQuiet() || isAsBefore(pressed)) return false;
    await (collapse?.() ?? visit.page.keyboard.press(hasTyped(before, pressed) ? 'ControlOrMeta+z' : 'Escape'));
    return (await visit.until(async () => isAsBefore(await readPageModel(visit.tab)), CLOSING)) === true && isQuiet();
  };
}

/** Whether the press has put text into a field, as a button of an editor's toolbar does. */
function hasTyped(before: PageModel, after: PageModel): boolean {
  const hasSameFields = after.fields.length === before.fields.length;
  return hasSameFields && after.fields.some(({ value }, index) => value !== before.fields[index]?.value);
}

/** Counts the requests, dialogs and errors of the page, any of which may have changed its state. */
function eventCount({ tab, log }: Visit): number {
  const requests = tab.requests.filter((request) => !/^(image|font)$/.test(request.resourceType()));
  return requests.length + log.dialogs.length + log.uncaughtErrors.length + log.consoleErrors.length;
}

/** Leaves out tooltips and toasts, which come and go by themselves. */
function stateOf({ url, lines, fields, buttons, appearance }: PageModel): string {
  const lasting = lines.filter((line) => isIn(line, 'dialog') || !isIn(line, 'transient')).map(({ text }) => text);
  const values = fields.map(({ name, value }) => [name, value]);
  return JSON.stringify([url, lasting, values, buttons.map(({ name }) => name), appearance.coveredBy]);
}
