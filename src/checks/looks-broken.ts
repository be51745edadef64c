// Finds pages that look broken to a person, although nothing threw. The rules are in `looks-broken/rules.ts`.

import { readBrokenImages } from '../browser/view/images.ts';
import type { PageModel } from '../browser/view/page-model.ts';
import { readPage } from '../browser/view/read-page.ts';
import { isAppUrl } from '../config/app-address.ts';
import { messagesOf } from './looks-broken/content.ts';
import { likeMissingPage } from './looks-broken/missing-page.ts';
import { applyRules, type RuleName, type Violation } from './looks-broken/rules.ts';
import { impossibleRoute, sampleOf } from './looks-broken/samples.ts';
import type { CheckContext, Found, PageCheck } from './page-check.ts';

const MAX_IMAGES = 10;

export const check: PageCheck = {
  needsDocument: true,
  needsContent: true,
  async run(context) {
    const { reader, log, httpStatus } = context;
    let violations: Violation[] = [];
    const model = await reader.waitForModel((model) => {
      violations = applyRules(model, skippedRules(context));
      return Math.max(0, ...violations.map(({ found, patience }) => (log.isIgnored(found.message) ? 0 : patience)));
    });
    const faults = violations.map(({ found }) => found);
    const mayBeMissing = httpStatus < 400 && !faults.some(({ hidesOtherFaults }) => hidesOtherFaults);
    if (mayBeMissing) faults.push(...(await compareWithMissingPage(model, context)));

    // After a failed request, another attempt may show the whole page.
    const retryable = log.requestErrors.length > 0 || undefined;
    const images = model.appearance.hasUnloadedImages ? await brokenImages(context) : [];
    return [...faults.map((fault) => ({ retryable, ...fault })), ...images];
  },
};

function skippedRules({ httpStatus, log, settings }: CheckContext): RuleName[] {
  // A route that expects an error status expects an error page.
  const skipped: RuleName[] = httpStatus >= 400 ? ['errorScreen', 'forbiddenPage', 'missingPage'] : [];
  const reportsStylesheet = settings.failedRequests && log.requestErrors.some(({ url }) => /\.css\b/.test(url));
  return reportsStylesheet ? [...skipped, 'lostStyles'] : skipped;
}

// Compares the page with the app's 404 page. That opens extra pages, so it is done only for a short message page.
async function compareWithMissingPage(model: PageModel, context: CheckContext): Promise<Found[]> {
  const path = messagesOf(model).length > 0 && impossibleRoute(context.route.path);
  if (!path) return [];
  const missing = await sampleOf(path, context);
  if (missing) return [(await likeMissingPage(model, missing, () => sampleOf('/', context))) ?? []].flat();
  context.extras.remarks.push("The page was not compared with the app's 404 page, which did not open.");
  return [];
}

async function brokenImages({ tab, config, log, settings }: CheckContext): Promise<Found[]> {
  const reported = new Set(settings.failedRequests ? log.requestErrors.map(({ url }) => url) : []);
  const { broken } = await readPage(tab, { broken: readBrokenImages });
  const own = broken.filter((url) => !reported.has(url) && (url.startsWith('data:') || isAppUrl(url, config)));
  return own.slice(0, MAX_IMAGES).map((url) => {
    const failed = log.takeRequestError(url);
    const key = `Broken image: ${url.startsWith('data:') ? 'one that is embedded in the page' : new URL(url).pathname}`;
    const message = failed ? `${key} (${failed.how})` : key;
    return {
      kind: failed ? 'network' : 'assertion',
      retryable: failed && true,
      key,
      message,
      evidence: url.slice(0, 500),
    };
  });
}
