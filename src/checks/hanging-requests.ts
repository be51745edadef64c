// A data request that never answers may be a hung endpoint, or a long poll that the config does not name. The page
// decides: one that lacks its content fails, and one that looks complete gets a warning from `failedRequests`.

import type { Tab } from '../browser/page/tab.ts';
import { documentLines, isIn, type PageModel } from '../browser/view/page-model.ts';
import { readPageModel } from '../browser/view/read-page.ts';

export const NO_ANSWER = 'got no answer';
/** Less text than this is no more than an introduction to content that is missing. */
const ENOUGH_TEXT = 100;

/** Logs the tab's hanging requests as failed, if its page seems to be waiting for them. */
export async function failAwaitedRequests(tab: Tab): Promise<void> {
  const { log } = tab;
  if (log.hangingRequests.length === 0 || !awaitsData(await readPageModel(tab), log.hasReceivedData)) return;
  for (const request of log.hangingRequests.splice(0)) log.onRequestError(request, NO_ANSWER);
}

/** Whether the page has an empty table, or has neither received any data nor come with content of its own. */
export function awaitsData(model: PageModel, hasReceivedData: boolean): boolean {
  const lists = model.lists.filter((list) => !isIn(list, 'layout'));
  if (model.tables.some(({ id }) => !lists.some(({ within }) => within.includes(id)))) return true;
  const text = documentLines(model).filter((line) => !isIn(line, 'layout', 'heading', 'button', 'transient'));
  return !hasReceivedData && lists.length === 0 && text.map((line) => line.text).join(' ').length < ENOUGH_TEXT;
}
