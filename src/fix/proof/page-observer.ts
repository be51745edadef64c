import { takeScreenshot } from '../../browser/page/evidence.ts';
import { isIn } from '../../browser/view/page-model.ts';
import { readPage } from '../../browser/view/read-page.ts';
import { contentLines } from '../../checks/looks-broken/content.ts';
import { errorScreen } from '../../checks/looks-broken/error-screen.ts';
import { type OpenPage, readOutline } from '../../checks/outline.ts';
import { PageReader } from '../../checks/page-reader.ts';
import type { Part } from '../../results/outline.ts';
import { isBug } from '../../system/errors.ts';
import type { Observation } from './observation.ts';

export type PageReading = Pick<Observation, 'page' | 'screenshot'>;

/** Reads a page whatever `pageChecks` says. It waits a moment for the `expected` parts, which may be drawn late. */
export async function readOpenPage(open: OpenPage, expected: Part[], withScreenshot: boolean): Promise<PageReading> {
  const { tab, redact, signal } = open;
  try {
    const reader = new PageReader(tab, signal);
    const { own, all } = await readOutline({ reader, redact }, expected);
    const model = await reader.model();
    const { requests } = await readPage(tab, { requests: readRequests });
    const lines = contentLines(model).flatMap((line) => (isIn(line, 'item') ? [] : redact(line.text)));
    return {
      page: { parts: own, allParts: all, lines, requests, isError: errorScreen(model)?.hidesOtherFaults === true },
      screenshot: withScreenshot ? await takeScreenshot(tab) : undefined,
    };
  } catch (error) {
    if (signal.aborted || tab.isGone || isBug(error)) throw error;
    // The page has replaced its document just then.
    return {};
  }
}

// Runs inside the page.
function readRequests(): string[] {
  const entries = performance.getEntriesByType('resource') as PerformanceResourceTiming[];
  const ofScripts = entries.filter(
    ({ initiatorType }) => initiatorType === 'fetch' || initiatorType === 'xmlhttprequest',
  );
  // A dev server's own addresses, as for its error overlay, begin with _ or @.
  return [...new Set(ofScripts.map(({ name }) => new URL(name).pathname))].filter((path) => !/^\/[_@]/.test(path));
}
