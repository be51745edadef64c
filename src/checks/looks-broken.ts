import { readPage } from '../browser/view/dom.ts';
import { readBrokenImages } from '../browser/view/resources.ts';
import { isAppUrl } from '../config/app-address.ts';
import { sleep } from '../system/waiting.ts';
import { badValues } from './looks-broken/bad-values.ts';
import { errorScreen } from './looks-broken/error-screen.ts';
import type { Look } from './looks-broken/look.ts';
import { lookAt } from './looks-broken/look.ts';
import { inPlaceOfContent } from './looks-broken/message.ts';
import { missingPage } from './looks-broken/missing-page.ts';
import type { CheckContext, Found, PageCheck } from './page-check.ts';

const POLL_MS = 200;
/** How long a page may look broken. It is counted in polls and not by the clock, so a busy machine gets more time. */
const MAX_POLLS = { loading: 40, other: 15, values: 3 };
const MAX_IMAGES = 10;

export const check: PageCheck = {
  needsDocument: true,
  needsContent: true,
  async run(context) {
    const look = await lookUntilSteady(context);
    // A route that expects an error status expects an error page.
    const isErrorExpected = context.httpStatus >= 400;
    const message = isErrorExpected
      ? undefined
      : (errorScreen(look.content) ?? (await missingPage(look.content, context)));
    const found = [message ?? unfinished(look) ?? [], lostStyles(look, context) ?? [], badValues(look.suspects)].flat();
    // What a failed request left undone may be done on another try.
    const retryable = context.log.requestErrors.length > 0 || undefined;
    return [
      ...found.map((one) => ({ retryable, ...one })),
      ...(look.hasDoubtfulImages ? await brokenImages(context) : []),
    ];
  },
};

/** A page that is still being drawn looks broken for a moment. */
async function lookUntilSteady({ tab, log, signal }: CheckContext): Promise<Look> {
  for (let poll = 0; ; poll++) {
    const look = await lookAt(tab);
    const fault = unfinished(look) ?? badValues(look.suspects)[0];
    const maxPolls = look.loading ? MAX_POLLS.loading : unfinished(look) ? MAX_POLLS.other : MAX_POLLS.values;
    if (!fault || poll >= maxPolls || log.isIgnored(fault.message)) return look;
    await sleep(POLL_MS, signal);
    await tab.drain(signal);
  }
}

function unfinished({ loading, isCovered, isBehindMenu, content, hasEmptyIframe }: Look): Found | undefined {
  if (loading) {
    const key = 'The page never finishes loading';
    return { ...inPlaceOfContent(key), message: `${key}: it still shows ${loading}`, kind: 'timeout', retryable: true };
  }
  if (isCovered) return inPlaceOfContent('The page is covered by an empty layer, and cannot be used');
  if (isBehindMenu) return inPlaceOfContent('The page is covered by its menu');
  if (content.isEmptyFrame) return inPlaceOfContent('The page shows its menus, but no content');
  const key = 'An embedded frame shows nothing';
  return hasEmptyIframe ? { kind: 'assertion', key, message: key, isGeneric: true } : undefined;
}

function lostStyles({ hasLostStyles }: Look, { log, settings }: CheckContext): Found | undefined {
  const isReported = settings.failedRequests && log.requestErrors.some(({ url }) => /\.css\b/.test(url));
  // Pages share their style sheets, so this is one finding on all of them.
  return hasLostStyles && !isReported
    ? { ...inPlaceOfContent('The page has lost its styles'), isGeneric: false }
    : undefined;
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
