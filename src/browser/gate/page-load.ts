import type { Request } from 'playwright-core';
import type { AppAddress } from '../../config/app-address.ts';
import { within } from '../../system/waiting.ts';
import { sentOf } from '../page/requests.ts';
import { classifyRequest } from './classify.ts';
import { answerOf, type HttpAnswer, type Sent } from './rules.ts';

/** The network requests that a page sent during its first load. */
export interface PageLoad {
  /** The URL of each GET request. */
  urls: string[];
  /** Each request that may have changed data, with its response if there was one. */
  writes: { sent: Sent; answer?: HttpAnswer }[];
}

/** The time limit for reading a response body. The read never ends for a stream, or a body that the page ignored. */
const BODY_TIMEOUT = 1000;

/** Records a finished load's requests and responses, without interception. The page must still be open. */
export async function recordLoad(requests: readonly Request[], app: AppAddress): Promise<PageLoad> {
  const ofWeb = requests.filter((request) => request.url().startsWith('http'));
  const mayWrite = (request: Request): boolean =>
    !request.isNavigationRequest() &&
    !request.redirectedFrom() &&
    !/^(asset|read)$/.test(classifyRequest(sentOf(request), app));
  const record = async (request: Request): Promise<PageLoad['writes'][number]> => ({
    sent: sentOf(request),
    answer: await within(2 * BODY_TIMEOUT, answerTo(request)).catch(() => undefined),
  });
  return {
    urls: ofWeb.filter((request) => request.method() === 'GET').map((request) => request.url()),
    writes: await Promise.all(ofWeb.filter(mayWrite).map(record)),
  };
}

/** Returns a function that finds the recorded response of the most similar earlier request. Use one per reload. */
export function earlierAnswers({ writes }: PageLoad): (sent: Sent) => HttpAnswer | undefined {
  const given = new Set<PageLoad['writes'][number]>();
  return (sent) => {
    const alike = writes.filter((write) => shapeOf(write.sent) === shapeOf(sent));
    const sameUrl = alike.filter((write) => write.sent.url === sent.url);
    const same = sameUrl.filter((write) => (write.sent.body ?? '') === (sent.body ?? ''));
    const closest = [same, sameUrl, alike].find((group) => group.length > 0) ?? [];
    const write = closest.find((one) => !given.has(one)) ?? closest.at(-1);
    if (write) given.add(write);
    return write?.answer;
  };
}

/** The method and address with ids masked, since a page may generate a new id on each load. */
function shapeOf({ method, url }: Sent): string {
  const { origin, pathname } = new URL(url);
  return `${method} ${origin}${pathname.replace(/[^/]*\d[^/]*/g, '*')}`;
}

async function answerTo(request: Request): Promise<HttpAnswer | undefined> {
  const next = request.redirectedTo();
  if (next) return answerTo(next);
  const response = await request.response();
  if (!response) return undefined;
  const body = await within(BODY_TIMEOUT, response.body()).catch(() => undefined);
  // HttpOnly cookies are left out, since the session's cookie may have a newer value by now.
  const headers = (await response.headersArray()).filter(
    ({ name, value }) => !(/^set-cookie$/i.test(name) && /;\s*httponly/i.test(value)),
  );
  return answerOf(response.status(), headers, body ?? Buffer.alloc(0));
}
