import { connect } from 'node:net';
import { basicToken } from '../config/accounts.ts';
import { portOf } from '../config/app-address.ts';
import { presentHeaders } from '../config/browsers.ts';
import { isLocal } from '../config/dev-command.ts';
import type { Config } from '../config/resolve.ts';
import { routeUrl } from '../config/routes.ts';
import { isGatewayError } from '../results/traffic.ts';
import { DOTENV_QUOTING } from '../system/environment.ts';
import { messageOf } from '../system/errors.ts';
import { duration } from '../system/text.ts';

export type Health = { up: true } | { up: false; detail: string };

export type Diagnosis = Health & {
  /** True if restarting the app would not fix the problem, as with an untrusted certificate. */
  isPermanent?: boolean;
  /** Another program responds at the app's address. */
  isOtherProgram?: boolean;
};

const CONNECT_TIMEOUT = 3000;

export function takesConnections(appUrl: string): Promise<boolean> {
  const host = new URL(appUrl).hostname.replace(/^\[|\]$/g, '');
  const socket = connect({ host, port: portOf(appUrl), timeout: CONNECT_TIMEOUT });
  return new Promise<boolean>((resolve) => {
    socket.on('connect', () => resolve(true));
    socket.on('error', () => resolve(false)).on('timeout', () => resolve(false));
  }).finally(() => socket.destroy());
}

/**
 * Checks whether the app is up. Any response from the app counts, even a 404 or a redirect. A proxy's 502 on every page
 * does not.
 */
export async function probe(config: Config, signal: AbortSignal, { onlyRoot = false } = {}): Promise<Diagnosis> {
  const routes = onlyRoot ? [] : Object.values(config.routes).flatMap((section) => [section[0], section.at(-1)]);
  const others = new Set(routes.slice(0, 2).flatMap((route) => (route && route.path !== '/' ? route.path : [])));
  let diagnosis = await probePath(config, '/', signal);
  for (const path of others) if (diagnosis.mayBeThePage) diagnosis = await probePath(config, path, signal);
  return diagnosis;
}

/** The HTTP status of a URL for a signed-out visitor, or 0 if there is no response. */
export async function statusOf(config: Config, url: string, signal: AbortSignal): Promise<number> {
  const deadline = AbortSignal.any([signal, AbortSignal.timeout(config.navigationTimeout)]);
  const response = await fetchFromApp(config, url, deadline).catch(() => signal.throwIfAborted());
  await response?.body?.cancel();
  return response?.status ?? 0;
}

async function probePath(
  config: Config,
  path: string,
  signal: AbortSignal,
): Promise<Diagnosis & { mayBeThePage?: boolean }> {
  const { appUrl, navigationTimeout } = config;
  const timeout = AbortSignal.timeout(navigationTimeout);
  try {
    const { status, body, headers } = await fetchFromApp(
      config,
      routeUrl(appUrl, path),
      AbortSignal.any([signal, timeout]),
    );
    await body?.cancel();
    // macOS AirPlay has the port. This is not permanent: the dev server can still bind the same port on one address.
    if (headers.get('server')?.startsWith('AirTunes/'))
      return { up: false, isOtherProgram: true, detail: airPlay(appUrl) };
    if (config.auth.basic && status === 401 && /^basic\b/i.test(headers.get('www-authenticate') ?? '')) {
      const detail = `${appUrl} rejects the user name or password in auth.basic. ${DOTENV_QUOTING}`;
      return { up: false, isPermanent: true, mayBeThePage: true, detail };
    }
    if (!isGatewayError(status)) return { up: true };
    return { up: false, mayBeThePage: true, detail: `${appUrl} answers ${status} for every page.` };
  } catch (error) {
    signal.throwIfAborted();
    if (timeout.aborted)
      return {
        up: false,
        mayBeThePage: true,
        detail: `${appUrl} did not answer within ${duration(navigationTimeout)}.`,
      };
    const code = String(Object(error).code);
    if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code))
      return { up: false, isPermanent: true, detail: untrusted(appUrl, code) };
    const cause = /refused/i.test(code) ? 'the connection is refused' : messageOf(error).split('. ')[0];
    return { up: false, detail: `${appUrl} does not answer: ${cause}.` };
  }
}

/**
 * Fetches a URL with the headers that the runner's browser would send. Redirects are not followed, since they could
 * leak those headers to another site.
 */
export function fetchFromApp(
  config: Config,
  url: string,
  signal: AbortSignal,
  requestHeaders: Record<string, string> = { accept: 'text/html,*/*;q=0.8' },
  { decompress = false } = {},
): Promise<Response> {
  const { headers, chrome, auth } = config;
  const basic: Record<string, string> = auth.basic ? { authorization: `Basic ${basicToken(auth.basic)}` } : {};
  const all = Object.entries({ ...requestHeaders, ...presentHeaders(headers), ...basic });
  return fetch(url, {
    headers: Object.fromEntries(all.map(([name, value]) => [name.toLowerCase(), value])),
    decompress,
    redirect: 'manual',
    keepalive: false,
    // Bypass HTTP_PROXY for a local app, as Chrome does.
    proxy: isLocal(url) ? false : undefined,
    tls: { rejectUnauthorized: !chrome.ignoreCertErrors },
    signal,
  });
}

function airPlay(appUrl: string): string {
  const remedy = 'Move the app to another port, or turn off AirPlay Receiver in System Settings.';
  return `The AirPlay Receiver of macOS answers at ${appUrl}, in place of the app. ${remedy}`;
}

function untrusted(appUrl: string, code: string): string {
  return `The certificate of ${appUrl} is not trusted (${code}). If it is your own, set chrome.ignoreCertErrors: true.`;
}
