import { readContent } from '../../browser/view/content.ts';
import { readPage } from '../../browser/view/dom.ts';
import { routeUrl } from '../../config/routes.ts';
import { isBug } from '../../system/errors.ts';
import { within } from '../../system/waiting.ts';
import type { CheckContext, Sample } from '../page-check.ts';

/** No record is likely to have it, and it still fits a signed 32-bit column. */
const MISSING_ID = '2147480404';
const ID = /^(\d+|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{16,})$/i;

/** A route of the same shape that cannot exist: with another id, or else another last part and no query. The home page has none. */
export function impossibleRoute(route: string): string | undefined {
  const [, path = '', query = ''] = /^([^?]*)(\?.*)?$/.exec(route.replace(/#(?![/!]).*/, '')) ?? [];
  const otherQuery = query.replace(/(?<=[?&]\w*id=)\d+\b/i, MISSING_ID);
  if (otherQuery !== query) return path + otherQuery;

  const parts = path.split('/');
  const ofId = parts.findLastIndex((part) => ID.test(part));
  const index = ofId >= 0 ? ofId : parts.findLastIndex((part) => /[^#!]/.test(part));
  const part = parts[index];
  if (!part) return undefined;
  const otherId = /^\d+$/.test(part) ? MISSING_ID : part.replace(/[\da-f]/gi, (_, at) => (at === 14 ? '4' : 'a'));
  return parts.with(index, ofId >= 0 ? otherId : part.replace(/^.*?(?=\.\w{2,5}$|$)/, 'no-such-page-zq')).join('/');
}

/** What the app shows at a route, to the same role. It is opened once in a run, and undefined if that did not work. */
export function sampleOf(route: string, context: CheckContext): Promise<Sample | undefined> {
  const { samples } = context.memory;
  // What an outage gave is not kept.
  const forget = (): undefined => void samples.delete(route);
  return samples.getOrInsertComputed(route, () =>
    open(route, context).then(
      (sample) => (sample && (sample.status === 429 || sample.status >= 500) ? forget() : sample),
      (error: unknown) => (isBug(error) ? Promise.reject(error) : forget()),
    ),
  );
}

async function open(route: string, { config, visit: ofRoute }: CheckContext): Promise<Sample | undefined> {
  await using visit = await ofRoute.openTab();
  const read = async (): Promise<Sample> => {
    await visit.goto(routeUrl(config.appUrl, route));
    await visit.settle();
    const { content } = await readPage(visit.tab, { content: readContent });
    return { status: visit.tab.document?.response?.status() ?? 0, content };
  };
  return await within(config.navigationTimeout / 2 + config.settle, read());
}
