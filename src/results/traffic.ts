import { requestStatusIn } from './classify.ts';
import type { AppRequest, Checks, FailedRequest, Traffic } from './outcome.ts';

const API_ROOT = /^.*?\/(_?api|graphql|gql|trpc|rpc|rest|v\d+)(?=\/|$)/i;
const STATIC_FILE = /\.\w{2,5}$/;

/** Describes a request for a page, script, image or other file. All files of one origin count as one `api`. */
export function fileRequest(url: string): AppRequest {
  const { origin, pathname } = new URL(url);
  return { api: `${origin} files`, endpoint: origin + pathname };
}

/** Describes a fetch or XHR request. `/api/…` counts as a separate `api`, since another server often handles it. */
export function dataRequest(url: string, appUrl: string): AppRequest {
  const { origin, pathname } = new URL(url);
  const root = origin === new URL(appUrl).origin ? API_ROOT.exec(pathname)?.[0] : '';
  if (root === undefined && STATIC_FILE.test(pathname)) return fileRequest(url);
  return { api: origin + (root ?? ''), endpoint: origin + pathname };
}

/** For a driver that cannot watch requests: infers them from the page's status and from the extension's messages. */
export function trafficFromChecks(url: string, { httpStatus = 0, failures }: Checks, expectStatus?: number): Traffic {
  const page = fileRequest(url);
  if (httpStatus >= 400 && httpStatus !== expectStatus) {
    return { working: [], failed: [{ ...page, signature: url, status: httpStatus }] };
  }
  const failed = failures.flatMap(({ message }) => {
    const status = requestStatusIn(message);
    return status === undefined ? [] : [{ api: page.api, endpoint: '', signature: `${url} ${status}`, status }];
  });
  return { working: [page], failed };
}

/** Whether the HTTP status is one that a proxy returns when the server behind it is down. */
export function isGatewayError(status: number): boolean {
  return status === 502 || status === 503 || status === 504;
}

export function isFileApi(api: string): boolean {
  return api.endsWith(' files');
}

/** The timestamp at which to retry, from the longest Retry-After header. Undefined if the app sent none. */
export function retryTime(failed: FailedRequest[], now: number): number | undefined {
  const waits = failed.flatMap(({ retryAfterMs }) => retryAfterMs ?? []);
  return waits.length > 0 ? now + Math.max(...waits) : undefined;
}
