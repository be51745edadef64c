import { takeScreenshot } from '../../browser/page/evidence.ts';
import { readContent } from '../../browser/view/content.ts';
import { readPage } from '../../browser/view/dom.ts';
import { errorScreen } from '../../checks/looks-broken/error-screen.ts';
import { type OpenPage, readOutline } from '../../checks/outline.ts';
import type { Part } from '../../results/outline.ts';
import { isBug } from '../../system/errors.ts';
import type { Observation } from './observation.ts';

export type PageReading = Pick<Observation, 'page' | 'screenshot'>;

/** Reads a page whatever `pageChecks` says. It waits a moment for the `expected` parts, which may be drawn late. */
export async function readOpenPage(open: OpenPage, expected: Part[], withScreenshot: boolean): Promise<PageReading> {
  const { tab, redact, signal } = open;
  try {
    const { own, all } = await readOutline(open, expected);
    const readers = { content: readContent, requests: readRequests };
    const { content, requests } = await readPage(tab, readers);
    const lines = content.statements.flatMap(({ text, isData }) => (isData ? [] : redact(text)));
    return {
      page: { parts: own, allParts: all, lines, requests, isError: errorScreen(content)?.hidesOtherFaults === true },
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
