// Request rules that keep a page from changing the app's data, for code that opens pages only to read them.

import { type AppAddress, isAppUrl } from '../../config/app-address.ts';
import { classifyRequest } from './classify.ts';
import { earlierAnswers, type PageLoad } from './page-load.ts';
import type { GatedRequest, GateVerdict, Rule } from './rules.ts';

/** The facts about an upcoming button press that decide which requests it may send. */
export interface Pressed {
  /** The control only changes what is shown: it is a tab, a pager, a sort, a search or an expander. */
  onlyShows: boolean;
  /** The URLs that a normal page load requests anyway, and that are therefore safe to GET. */
  loadedUrls: readonly string[];
  /** Tells further GET requests that are safe, going by what is pressed. */
  isSafeRead?(request: GatedRequest): boolean;
}

const HOLD: GateVerdict = { kind: 'hold' };
/** The form or query fields that identify a SAML, OpenID Connect or WS-Federation sign-in request. */
const SIGN_IN_FIELDS = [['SAMLRequest'], ['SAMLResponse'], ['id_token'], ['code', 'state'], ['wresult']];

/**
 * The request rule while the page at `url` loads. On a first load, scripts may POST, since apps read data and refresh
 * tokens that way. With `earlier`, those requests are not sent again, and get their recorded responses.
 */
export function whileLoading(url: string, earlier: PageLoad | undefined, app: AppAddress): Rule {
  const earlierAnswerTo = earlier && earlierAnswers(earlier);
  const holdForms = holdSelfSubmittedForms();
  return (request) => {
    if (request.opens === 'popup') return HOLD;
    const kind = classifyRequest(request, app);
    if (request.type === 'document') {
      const isUnasked = kind === 'action' && withoutNoise(request.url) !== withoutNoise(url);
      return isUnasked && !isSignInStep(request) ? HOLD : holdForms(request);
    }
    if (kind === 'asset' || kind === 'read' || request.method === 'OPTIONS') return undefined;
    if (!earlierAnswerTo) return isPrefetch(request) ? HOLD : undefined;
    const answer = earlierAnswerTo(request);
    return answer ? { kind: 'fake', answer } : HOLD;
  };
}

/** The request rule after a button press. Even a GET may change data, so it passes only if known to be safe. */
export function afterPress({ onlyShows, loadedUrls, isSafeRead }: Pressed, app: AppAddress): Rule {
  const loaded = new Set(loadedUrls.map(withoutNoise));
  let mayRead = onlyShows;
  return (request) => {
    const { method, url, type, opens, isRedirect } = request;
    const kind = classifyRequest(request, app);
    if (kind === 'asset' || method === 'OPTIONS') return undefined;
    if (kind !== 'read' || opens === 'popup' || (type === 'document' && !isAppUrl(url, app))) return HOLD;
    // A POST that gets this far is a GraphQL query, which is known to be read-only.
    const isSafe = method === 'POST' || mayRead || isRedirect || loaded.has(withoutNoise(url)) || isSafeRead?.(request);
    if (!isSafe) return HOLD;
    // The press opens a new page, so allow the reads that the new page needs to load.
    if (opens === 'page') mayRead = true;
    return undefined;
  };
}

/** A rule that blocks form submissions during a page load, when nobody has clicked. Sign-in steps still pass. */
export function holdSelfSubmittedForms(onHeld?: (request: GatedRequest) => void): Rule {
  return (request) => {
    if (request.type !== 'document' || request.method === 'GET' || isSignInStep(request)) return undefined;
    onHeld?.(request);
    return HOLD;
  };
}

/** Whether the request is a prefetch or prerender, which loads a link that nobody has clicked. */
export function isPrefetch({ type, headers }: GatedRequest): boolean {
  const says = ({ name, value }: GatedRequest['headers'][number]): boolean =>
    /prefetch|prerender/i.test(/purpose$/i.test(name) ? value : name);
  return type === 'prefetch' || headers.some(says);
}

function isSignInStep({ url, body }: GatedRequest): boolean {
  const fields = new URLSearchParams(body ?? new URL(url).search);
  return SIGN_IN_FIELDS.some((names) => names.every((name) => fields.has(name)));
}

/** The URL without its fragment, and without the value of a cache-busting timestamp such as `?_=1700000000`. */
function withoutNoise(url: string): string {
  return url.replace(/#.*/, '').replace(/([?&](?:_|t|ts|time|timestamp)=)\d{10,13}(?=&|$)/g, '$1');
}
