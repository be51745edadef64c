// The rules that keep a page from changing the app's data, for whatever opens pages only to read them.

import { type AppAddress, isAppUrl } from '../../config/app-address.ts';
import { classifyRequest } from './classify.ts';
import { earlierAnswers, type PageLoad } from './page-load.ts';
import type { GatedRequest, GateVerdict, Rule } from './rules.ts';

/** What is known of a press before it is made. */
export interface Pressed {
  /** The control only changes what is shown: it is a tab, a pager, a sort, a search or an expander. */
  onlyShows: boolean;
  /** The addresses that loading a page asks for anyway. */
  loadedUrls: readonly string[];
}

const HOLD: GateVerdict = { kind: 'hold' };
/** The fields by which SAML, OpenID Connect and WS-Federation pass a sign-in from one page to the next. */
const SIGN_IN_FIELDS = [['SAMLRequest'], ['SAMLResponse'], ['id_token'], ['code', 'state'], ['wresult']];

/**
 * For the page at `url`, while it loads. What its scripts send passes the first time, since apps also read, refresh
 * tokens and sign in by POST. With `earlier`, such a request is not sent again, and gets the answer that it got then.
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

/** The rule for the time after a press. Any button may change data by a GET, so a GET passes only if it is known to be safe. */
export function afterPress({ onlyShows, loadedUrls }: Pressed, app: AppAddress): Rule {
  const loaded = new Set(loadedUrls.map(withoutNoise));
  let mayRead = onlyShows;
  return (request) => {
    const { method, url, type, opens, isRedirect } = request;
    const kind = classifyRequest(request, app);
    if (kind === 'asset' || method === 'OPTIONS') return undefined;
    if (kind !== 'read' || opens === 'popup' || (type === 'document' && !isAppUrl(url, app))) return HOLD;
    // A GraphQL query, sent by POST, says for itself that it only reads.
    if (method !== 'POST' && !mayRead && !isRedirect && !loaded.has(withoutNoise(url))) return HOLD;
    // The requests that follow belong to the load of the new page.
    if (opens === 'page') mayRead = true;
    return undefined;
  };
}

/** For a page that is loading: nobody has pressed anything, so a form that is sent has submitted itself. */
export function holdSelfSubmittedForms(onHeld?: (request: GatedRequest) => void): Rule {
  return (request) => {
    if (request.type !== 'document' || request.method === 'GET' || isSignInStep(request)) return undefined;
    onHeld?.(request);
    return HOLD;
  };
}

/** A prefetch follows a link that nobody has chosen. */
export function isPrefetch({ type, headers }: GatedRequest): boolean {
  const says = ({ name, value }: GatedRequest['headers'][number]): boolean =>
    /prefetch|prerender/i.test(/purpose$/i.test(name) ? value : name);
  return type === 'prefetch' || headers.some(says);
}

function isSignInStep({ url, body }: GatedRequest): boolean {
  const fields = new URLSearchParams(body ?? new URL(url).search);
  return SIGN_IN_FIELDS.some((names) => names.every((name) => fields.has(name)));
}

/** The address without its fragment, and without a timestamp that only defeats the cache. */
function withoutNoise(url: string): string {
  return url.replace(/#.*/, '').replace(/([?&](?:_|t|ts|time|timestamp)=)\d{10,13}(?=&|$)/g, '$1');
}
