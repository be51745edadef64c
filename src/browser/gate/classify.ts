import { isCommand, parametersOf } from '../../config/address-parts.ts';
import { type AppAddress, isAppUrl } from '../../config/app-address.ts';
import { looksLikeAction } from '../../config/hazards.ts';
import { wordAfterId } from '../../config/link-structure.ts';
import { routeOf } from '../../config/routes.ts';
import type { Sent } from './rules.ts';

export type RequestKind =
  /** A script, style, font, image or the like. */
  | 'asset'
  /** A GET or a GraphQL query. A GET can still change data, so rules also consider what caused it. */
  | 'read'
  /** A GET whose URL suggests that it signs out or changes data, such as `/logout`. */
  | 'action'
  | 'write'
  /** A POST to another site, which may store the app's data or only count its visitors. */
  | 'foreign-post'
  /** A beacon or telemetry request. The page does not wait for the response. */
  | 'report';

const SAFE_METHOD = /^(GET|HEAD|OPTIONS)$/;
const ASSET_TYPE = /^(script|stylesheet|font|manifest|texttrack)$/;
const ASSET_PATH = /\.(m?js|css|map|wasm|png|svg|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|mp[34]|webm)$/i;
export const TELEMETRY_PATH = /\/(analytics|telemetry|beacon|rum|__nextjs[\w-]*)(\/|$)/i;

/** Classifies a request by whether it may change the app's data. This is the runner's only definition of a write. */
export function classifyRequest(request: Sent, app: AppAddress): RequestKind {
  const { method, url, body } = request;
  if (isBeacon(request)) return 'report';
  if (SAFE_METHOD.test(method)) return classifyGet(request, app);
  if (isGraphQlQuery(body)) return 'read';
  if (method !== 'POST') return 'write';
  if (TELEMETRY_PATH.test(new URL(url).pathname)) return 'report';
  return isAppUrl(url, app) ? 'write' : 'foreign-post';
}

/** Whether the request comes from `navigator.sendBeacon`, a link's `ping` attribute, or a CSP violation report. */
export function isBeacon({ type }: Pick<Sent, 'type'>): boolean {
  return /^(ping|csp)/.test(type);
}

function classifyGet({ url, type }: Sent, app: AppAddress): RequestKind {
  const { pathname, search } = new URL(url);
  const hasAssetPath = type !== 'document' && ASSET_PATH.test(pathname);
  // A URL with a file extension can still change data, as in `/tasks/7/finish.js` or `/photo.png?action=rotate`.
  const mayAct = isAppUrl(url, app) && (wordAfterId(pathname) !== undefined || parametersOf(search).some(isCommand));
  // A JSONP request has the type `script`, but is really an API call.
  const isCall = /[?&](callback|jsonp)=/.test(search) || (type === 'script' && mayAct && !/\.\w+$/.test(pathname));
  if (ASSET_TYPE.test(type) ? !isCall : type === 'image' && hasAssetPath) return 'asset';
  if (looksLikeAction(routeOf(app.appUrl, url) ?? pathname + search)) return 'action';
  return hasAssetPath && !mayAct ? 'asset' : 'read';
}

export function isGraphQlQuery(body: Sent['body']): boolean {
  const documents = [...(body ?? '').matchAll(/"query"\s*:\s*"((?:[^"\\]|\\.)*)"/g)].map(([, text = '']) =>
    text.replace(/\\[nrt]/g, ' ').trim(),
  );
  const isQuery = (text: string): boolean => /^(query\b|fragment\b|#|\{).*\}$/.test(text) && !/\bmutation\b/.test(text);
  return documents.length > 0 && documents.every(isQuery);
}
