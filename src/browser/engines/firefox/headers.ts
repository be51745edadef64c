import type { BrowserContext } from 'playwright-core';
import { basicCredentials, basicToken } from '../../../config/basic-auth.ts';
import { presentHeaders } from '../../../config/browsers.ts';
import type { Config } from '../../../config/resolve.ts';
import { type Header, hasHeaders, withHeaders } from '../app-headers.ts';
import type { Bidi } from './bidi.ts';

interface BidiHeader {
  name: string;
  value: { type: 'string'; value: string };
}

/**
 * Adds `config.headers` to each request for the app's origin, and takes them off one that is redirected elsewhere.
 * `auth.basic` goes the same way, without waiting to be asked for.
 */
export async function sendHeadersInFirefox(bidi: Bidi, config: Config): Promise<void> {
  const byOrigin = new Map([[new URL(config.appUrl).origin, presentHeaders(config.headers)]]);
  for (const credentials of basicCredentials(config) ?? [])
    byOrigin.getOrInsert(credentials.origin, {}).Authorization = `Basic ${basicToken(credentials)}`;
  const all = [...byOrigin.values()].flatMap((headers) => Object.entries(headers));
  if (all.length === 0) return;

  const isAdded = ({ name, value }: Header): boolean =>
    all.some((one) => one[0].toLowerCase() === name.toLowerCase() && one[1] === value);
  const headersFor = (url: string, sent: Header[], isRedirected: boolean): Header[] =>
    withHeaders(
      sent.filter((header) => !(isRedirected && isAdded(header))),
      byOrigin.get(URL.parse(url)?.origin ?? '') ?? {},
    );
  /** By request, while it is held: what to send it with. */
  const held = new Map<string, Header[]>();

  bidi.incoming.push(({ method, params }) => {
    if (method === 'network.fetchError' || method === 'network.responseStarted') held.delete(params.request.request);
    if (method !== 'network.beforeRequestSent' || !params.isBlocked) return true;
    const { request, url, headers: sent } = params.request;
    held.set(request, headersFor(url, sent.map(fromBidi), params.redirectCount > 0));
    // Where Playwright holds it too, Playwright lets it go on.
    if (params.intercepts.length > 1) return true;
    Object.assign(params, { isBlocked: false, intercepts: undefined });
    // The page may have dropped the request meanwhile.
    bidi.send('network.continueRequest', { request }).catch(() => {});
    return true;
  });
  bidi.outgoing.push(({ method, params }) => {
    if (method === 'network.continueRequest') params.headers = held.get(params.request)?.map(toBidi);
    return true;
  });
  await bidi.send('network.addIntercept', { phases: ['beforeRequestSent'] });
}

/** Firefox lets nobody add to a service worker's requests. Where the app needs that, the worker would fail to install. */
export function holdsServiceWorkers(config: Config): boolean {
  return config.auth.basic !== undefined || hasHeaders(config);
}

export async function holdServiceWorkers(context: BrowserContext, config: Config): Promise<void> {
  if (holdsServiceWorkers(config)) await context.addInitScript(neverRegister);
}

// Runs inside the page.
function neverRegister(): void {
  if (window.ServiceWorkerContainer) ServiceWorkerContainer.prototype.register = () => new Promise(() => {});
}

function fromBidi({ name, value }: BidiHeader): Header {
  return { name, value: value.value };
}

function toBidi({ name, value }: Header): BidiHeader {
  return { name, value: { type: 'string', value } };
}
