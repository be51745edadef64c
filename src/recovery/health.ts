import { connect } from 'node:net';
import type { Config } from '../config/resolve.ts';
import { routeUrl } from '../config/routes.ts';
import { messageOf } from '../config/setup-error.ts';
import type { Health } from '../results/recovery.ts';
import { duration } from '../results/wording.ts';

/** A `lasting` fault is one that no restart mends. */
export type Diagnosis = Health & { lasting?: boolean };

const GATEWAY_ERRORS = [502, 503, 504];
const CONNECT_TIMEOUT = 3000;

export function portOf(appUrl: string): number {
  const { port, protocol } = new URL(appUrl);
  return Number(port || (protocol === 'https:' ? 443 : 80));
}

export function takesConnections(appUrl: string): Promise<boolean> {
  const host = new URL(appUrl).hostname.replace(/^\[|\]$/g, '');
  const socket = connect({ host, port: portOf(appUrl), timeout: CONNECT_TIMEOUT });
  return new Promise<boolean>((resolve) => {
    socket.on('connect', () => resolve(true));
    socket.on('error', () => resolve(false)).on('timeout', () => resolve(false));
  }).finally(() => socket.destroy());
}

/** Any answer of the app's own counts, a 404 or a redirect too. A proxy that answers 502 for everything does not. */
export async function probe(config: Config, signal: AbortSignal): Promise<Diagnosis> {
  const { appUrl, navigationTimeout } = config;
  const routes = Object.values(config.routes).flatMap((section) => [section[0], section.at(-1)]);
  const paths = new Set(['/', ...routes.slice(0, 2).flatMap((route) => route?.path ?? [])]);
  const timeout = AbortSignal.timeout(navigationTimeout);
  try {
    let status = 0;
    for (const path of paths) {
      const response = await fetchFromApp(config, routeUrl(appUrl, path), AbortSignal.any([signal, timeout]));
      await response.body?.cancel();
      status = response.status;
      if (!GATEWAY_ERRORS.includes(status)) return { up: true };
    }
    return { up: false, detail: `${appUrl} answers ${status} for every page.` };
  } catch (error) {
    signal.throwIfAborted();
    if (timeout.aborted)
      return { up: false, detail: `${appUrl} did not answer within ${duration(navigationTimeout)}.` };
    const code = String(Object(error).code);
    if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code))
      return { up: false, lasting: true, detail: untrusted(appUrl, code) };
    const cause = /refused/i.test(code) ? 'the connection is refused' : messageOf(error).split('. ')[0];
    return { up: false, detail: `${appUrl} does not answer: ${cause}.` };
  }
}

/** Asks as a browser would. Redirects are not followed: they could lead off the app, with its headers. */
export function fetchFromApp(
  { headers, chrome }: Config,
  url: string,
  signal: AbortSignal,
  asking: Record<string, string> = { accept: 'text/html,*/*;q=0.8' },
): Promise<Response> {
  const given = Object.entries(headers).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return fetch(url, {
    headers: { ...asking, ...Object.fromEntries(given) },
    decompress: false,
    redirect: 'manual',
    keepalive: false,
    tls: { rejectUnauthorized: !chrome.ignoreCertErrors },
    signal,
  });
}

function untrusted(appUrl: string, code: string): string {
  return `The certificate of ${appUrl} is not trusted (${code}). If it is your own, set chrome.ignoreCertErrors: true.`;
}
