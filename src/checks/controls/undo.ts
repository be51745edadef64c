// Loading the page again is most of what a press costs. It is not needed if a menu or a dialog can simply be closed.

import { type Control, readControls } from '../../browser/view/controls.ts';
import { isIn, type PageModel } from '../../browser/view/page-model.ts';
import { readPageModel } from '../../browser/view/read-page.ts';
import type { Visit } from '../../browser/visit.ts';

export type PressableModel = PageModel & { controls: Control[] };

/** How long a menu or a dialog may take to close. */
const CLOSING = { quiet: 200, atMost: 200 };

/**
 * Call this before a press. The returned function undoes the press as a person would, and says whether the page is again
 * as it was `before`. `collapse` closes an expander. A press that changed nothing visible does not count as undone, since
 * it may have changed something that is not visible.
 */
export function prepareUndo(
  before: PressableModel,
  visit: Visit,
  collapse?: () => Promise<void>,
): () => Promise<boolean> {
  const eventsBefore = eventCount(visit);
  const isQuiet = (): boolean => !visit.guard?.held.size && eventCount(visit) === eventsBefore;
  const read = (): Promise<PressableModel> => readPageModel(visit.tab, { controls: readControls });
  const isAsBefore = (model: PressableModel): boolean => stateOf(model) === stateOf(before);
  return async () => {
    const pressed = isQuiet() && (await read());
    if (!pressed || isAsBefore(pressed)) return false;
    const key = hasTyped(before, pressed) ? 'ControlOrMeta+z' : 'Escape';
    await (collapse?.() ?? visit.page.keyboard.press(key));
    return (await visit.until(async () => isAsBefore(await read()), CLOSING)) === true && isQuiet();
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

/** Leaves out tooltips and toasts, which come and go by themselves. An open dialog still shows in `controls`. */
function stateOf({ url, lines, fields, controls, appearance }: PressableModel): string {
  const lasting = lines.filter((line) => !isIn(line, 'transient')).map(({ text }) => text);
  return JSON.stringify([url, lasting, fields, controls.map(({ name }) => name), appearance.coveredBy]);
}
