import { presentHeaders } from '../../../config/browsers.ts';
import type { Config } from '../../../config/resolve.ts';
import { type Header, withHeaders } from '../app-headers.ts';
import type { Bidi } from './bidi.ts';

interface BidiHeader {
  name: string;
  value: { type: 'string'; value: string };
}

/** Adds `config.headers` to each request for the app's origin, and takes them off one that is redirected elsewhere. */
export async function sendAppHeaders(bidi: Bidi, { appUrl, headers }: Config): Promise<void> {
  const added = presentHeaders(headers);
  if (Object.keys(added).length === 0) return;
  /** By request, while it is held: what to send it with. */
  const held = new Map<string, Header[]>();
  const headersFor = (url: string, sent: Header[], isRedirected: boolean): Header[] => {
    if (URL.parse(url)?.origin === new URL(appUrl).origin) return withHeaders(sent, added);
    const isAdded = ({ name, value }: Header): boolean =>
      Object.entries(added).some((one) => one[0].toLowerCase() === name.toLowerCase() && one[1] === value);
    return isRedirected ? sent.filter((header) => !isAdded(header)) : sent;
  };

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

function fromBidi({ name, value }: BidiHeader): Header {
  return { name, value: value.value };
}

function toBidi({ name, value }: Header): BidiHeader {
  return { name, value: { type: 'string', value } };
}
