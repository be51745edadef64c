import type { RequestError } from '../browser/page/page-log.ts';
import type { Failure } from '../results/failure.ts';
import { NO_ANSWER } from './hanging-requests.ts';
import type { Found, LogCheck } from './page-check.ts';

export const check: LogCheck = {
  run({ log, config }) {
    const hanging = log.hangingRequests.map((one) => ({ method: one.method(), url: one.url(), how: NO_ANSWER }));
    return [
      ...log.requestErrors.map((error) => failureOf(error, config.appUrl)),
      ...hanging.map((error): Found => ({ ...failureOf(error, config.appUrl), severity: 'warning' })),
      ...log.otherSiteErrors.map(otherSiteWarning),
    ];
  },
};

function failureOf({ method, url, how }: RequestError, appUrl: string): Found {
  const { origin, pathname } = new URL(url);
  const failure = requestFailure(method, origin === new URL(appUrl).origin ? pathname : origin + pathname, how);
  const remedy = how === NO_ANSWER ? '. If the server keeps it open on purpose, add its address to longPolls.' : '';
  return { ...failure, message: failure.message + remedy, evidence: url };
}

/** One warning covers all failed requests to another site, since a single `appOrigins` entry deals with them all. */
function otherSiteWarning({ method, url, how }: RequestError): Found {
  const { origin, pathname } = new URL(url);
  const key = `A data request to another site failed: ${origin}`;
  const message = `${key}. If that site is part of your app, add it to appOrigins, and its failures will fail the page.`;
  return { kind: 'network', severity: 'warning', key, message, evidence: `${method} ${origin}${pathname} ${how}` };
}

export function requestFailure(method: string, address: string, how: string): Failure {
  const key = `Request failed: ${method} ${address} ${how}`;
  return { check: 'failedRequests', kind: 'network', retryable: true, message: key, key };
}
