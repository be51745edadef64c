// A data request with no response may be a hung endpoint, or a long poll that the config does not list. A page that
// lacks its content fails. A page that looks complete only gets a warning from `failedRequests`.

import type { Tab } from '../browser/page/tab.ts';
import { documentLines, isIn, type PageModel } from '../browser/view/page-model.ts';
import { readPageModel } from '../browser/view/read-page.ts';

export const NO_ANSWER = 'got no answer';
/** A page with fewer characters of body text than this is assumed to be still waiting for its content. */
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
