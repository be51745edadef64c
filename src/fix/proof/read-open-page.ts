import { takeScreenshot } from '../../browser/page/evidence.ts';
import { isIn, type PageModel } from '../../browser/view/page-model.ts';
import { readPage } from '../../browser/view/read-page.ts';
import { contentLines } from '../../checks/looks-broken/content.ts';
import { errorScreen } from '../../checks/looks-broken/error-screen.ts';
import { type OpenPage, readOutline } from '../../checks/outline.ts';
import { PageReader } from '../../checks/page-reader.ts';
import type { Part } from '../../results/outline.ts';
import { sum } from '../../results/statistics.ts';
import { isBug } from '../../system/errors.ts';
import type { Redact } from '../../system/redactor.ts';
import type { CopyObservation, ObservedContent } from './observation.ts';

export type PageReading = Pick<CopyObservation, 'page' | 'screenshot'>;

/** Reads a page's content, whichever `pageChecks` are on. Waits briefly for the `expected` parts to render. */
export async function readOpenPage(open: OpenPage, expected: Part[], withScreenshot: boolean): Promise<PageReading> {
  const { tab, redact, signal } = open;
  try {
    const reader = new PageReader(tab, signal);
    const { own, all } = await readOutline({ reader, redact }, expected);
    const model = await reader.model();
    const { requests } = await readPage(tab, { requests: readRequests });
    return {
      page: { ...contentOf(model, redact), requests, parts: own, allParts: all },
      screenshot: withScreenshot ? await takeScreenshot(tab) : undefined,
    };
  } catch (error) {
    if (signal.aborted || tab.isGone || isBug(error)) throw error;
    // The page navigated away while it was being read.
    return {};
  }
}

function contentOf(model: PageModel, redact: Redact): Pick<ObservedContent, 'lines' | 'data' | 'rowCount' | 'isError'> {
  const { lines = [], data = [] } = Object.groupBy(contentLines(model), (line) =>
    isIn(line, 'item', 'row') ? 'data' : 'lines',
  );
  const lists = model.lists.filter((list) => !isIn(list, 'layout', 'transient'));
  return {
    lines: lines.map(({ text }) => redact(text)),
    data: data.map(({ text }) => redact(text)),
    rowCount: sum(lists, ({ rowCount }) => rowCount),
    isError: errorScreen(model)?.hidesOtherFaults === true,
  };
}

// Runs inside the page.
function readRequests(): string[] {
  const entries = performance.getEntriesByType('resource') as PerformanceResourceTiming[];
  const ofScripts = entries.filter(
    ({ initiatorType }) => initiatorType === 'fetch' || initiatorType === 'xmlhttprequest',
  );
  // Paths that start with /_ or /@ belong to the dev server, for example to its error overlay.
  return [...new Set(ofScripts.map(({ name }) => new URL(name).pathname))].filter((path) => !/^\/[_@]/.test(path));
}
