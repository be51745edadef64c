// Loading the page again is most of what a press costs. It is not needed if a menu or a dialog can simply be closed.

import { type Control, readControls } from '../../browser/view/controls.ts';
import type { PageModel } from '../../browser/view/page-model.ts';
import { readPageModel } from '../../browser/view/read-page.ts';
import type { Visit } from '../../browser/visit.ts';

export type PressableModel = PageModel & { controls: Control[] };

/** How long a menu or a dialog may take to close. */
const CLOSING = { quiet: 100, atMost: 100 };

/**
 * Call this before a press. The returned function runs `close`, and says whether the page is again as it was `before`.
 * A press that changed nothing visible does not count as undone, since it may have changed something that is not visible.
 */
export function prepareUndo(before: PressableModel, close: () => Promise<void>, visit: Visit): () => Promise<boolean> {
  const eventsBefore = eventCount(visit);
  const isQuiet = (): boolean => !visit.guard?.held.size && eventCount(visit) === eventsBefore;
  const isAsBefore = async (): Promise<boolean> =>
    stateOf(await readPageModel(visit.tab, { controls: readControls })) === stateOf(before);
  return async () => {
    if (!isQuiet() || (await isAsBefore())) return false;
    await close();
    return (await visit.until(isAsBefore, CLOSING)) === true && isQuiet();
  };
}

/** Counts the requests, dialogs and errors of the page, any of which may have changed its state. */
function eventCount({ tab, log }: Visit): number {
  const requests = tab.requests.filter((request) => !/^(image|font)$/.test(request.resourceType()));
  return requests.length + log.dialogs.length + log.uncaughtErrors.length + log.consoleErrors.length;
}

function stateOf({ url, lines, fields, controls, appearance }: PressableModel): string {
  return JSON.stringify([url, lines, fields, controls.map(({ name }) => name), appearance.coveredBy]);
}
